"""Invented cases that someone has reviewed."""

from rumorcore.core import Cascade, Claim

CONCLUSION = "The bridge is standing and open. The photo shows another bridge, in 2011."
SIGNED = {"rating": "false", "conclusion": CONCLUSION, "author": "Demo Checker"}
SIGNED |= {"date": "2026-03-02", "url": "www.checks.example/bridge"}
QUOTED = "Engineers inspected the harbour bridge and found no damage."
EVIDENCE = [
    {"text": "A viral post says that the harbour bridge has collapsed."},
    {
        "text": f"{QUOTED} The bridge has not collapsed, and traffic is moving.",
        "title": "Bridge passes inspection",
        "publisher": "Exampleton Transit",
        "date": "2026-03-01",
        "url": "https://transit.example/bridge",
    },
]


def reviewed_claim(**review):
    return Claim(
        claim="The harbour bridge has collapsed.",
        speaker="Demo Storm Alerts",
        evidence=EVIDENCE,
        review=SIGNED | {"quotes": [{"passage": 1, "text": QUOTED}]} | review,
    )


def reviewed_thread(**review):
    said = [
        ("demo_alerts", "The harbour bridge has collapsed"),
        ("demo_cabbie", "@demo_alerts Not true, I drove over it. https://cams.example/bridge"),
        ("demo_baker", "Stay safe, all. The police are there"),
        ("Police", "Thanks for sharing"),
    ]
    posts = [
        {
            "id": f"p{at}",
            "parent": "p0" if at else None,
            "user": user,
            "text": text,
            "time": f"2026-03-01T09:0{at}:00Z",
            "url": f"https://social.example/@{user}/{at}",
        }
        for at, (user, text) in enumerate(said)
    ]
    return Cascade(posts=posts, review=SIGNED | {"quotes": [{"post": "p1"}]} | review)
