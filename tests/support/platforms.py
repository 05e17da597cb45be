"""Stand-ins for Bluesky and Mastodon, written from their lexicons and documentation."""

from urllib.parse import parse_qs

BLUESKY = "public.api.bsky.app"


def did(account):
    return f"did:plc:{account}"


class Threaded:
    """`posts` maps each post's number to its parent's, its author and its text."""

    def __init__(self, posts):
        self.posts = posts
        self.deleted = set()

    def children(self, key):
        return [own for own, (parent, *_) in self.posts.items() if parent == key]

    def ancestors(self, key):
        """The root first."""
        above = []
        while (key := self.posts[key][0]) is not None:
            above.insert(0, key)
        return above


class Bluesky(Threaded):
    LEVELS = 10

    def __init__(self, posts, follows=(), hidden=()):
        super().__init__(posts)
        self.follows = {(did(a), did(b)) for a, b in follows}
        self.hidden = set(hidden)
        self.embeds = {}
        self.failing = {}

    def link(self, key):
        return f"https://bsky.app/profile/{self.posts[key][1]}.example/post/{key}"

    def uri(self, key):
        return f"at://{did(self.posts[key][1])}/app.bsky.feed.post/{key}"

    def author(self, account):
        labels = [{"val": "!no-unauthenticated"}] if account in self.hidden else []
        return {"did": did(account), "handle": f"{account}.example", "labels": labels}

    def view(self, key):
        parent, account, text = self.posts[key]
        record = {"text": text, "createdAt": f"2026-03-01T{9 + key // 60:02}:{key % 60:02}:00Z"}
        if parent is not None:
            root = self.ancestors(key)[0]
            record["reply"] = {"root": {"uri": self.uri(root)}, "parent": {"uri": self.uri(parent)}}
        view = {"uri": self.uri(key), "author": self.author(account), "record": record}
        return view | {"replyCount": len(self.children(key)), "embed": self.embeds.get(key)}

    def below(self, key, levels):
        node = {"post": self.view(key)}
        if levels:
            shown = [own for own in self.children(key) if own not in self.deleted]
            node["replies"] = [self.below(own, levels - 1) for own in shown]
        return node

    def above(self, key, levels):
        parent = self.posts[key][0]
        if parent is None or not levels:
            return {}
        if parent in self.deleted:
            return {"parent": {"uri": self.uri(parent), "notFound": True}}
        return {"parent": {"post": self.view(parent), **self.above(parent, levels - 1)}}

    def __call__(self, request):
        method = request.path.rpartition(".")[2]
        if method in self.failing:
            return self.failing[method](request)
        return getattr(self, method)(parse_qs(request.raw_query))

    def getPostThread(self, query):
        key = query["uri"][0].rpartition("/")[2]
        depth, height = int(query["depth"][0]), int(query["parentHeight"][0])
        if not 0 <= depth <= 1_000 or not 0 <= height <= 1_000:
            return 400, {"error": "InvalidRequest"}
        if not key.isdigit() or int(key) not in self.posts.keys() - self.deleted:
            return 400, {"error": "NotFound"}
        node = self.below(int(key), min(depth, self.LEVELS))
        return 200, {"thread": node | self.above(int(key), height)}

    def getProfiles(self, query):
        if len(query["actors"]) > 25:
            return 400, {"error": "InvalidRequest"}
        counts = {"followersCount": 120, "followsCount": 80, "postsCount": 7}
        profiles = [{"did": own, "description": "Invented", **counts} for own in query["actors"]]
        return 200, {"profiles": profiles}

    def getRelationships(self, query):
        (actor,), others = query["actor"], query["others"]
        if len(others) > 30:
            return 400, {"error": "InvalidRequest"}
        ties = [{"did": other} for other in others]
        for tie in ties:
            for key, pair in (
                ("following", (actor, tie["did"])),
                ("followedBy", (tie["did"], actor)),
            ):
                if pair in self.follows:
                    tie[key] = f"at://{pair[0]}/app.bsky.graph.follow/1"
        return 200, {"actor": actor, "relationships": ties}


class Mastodon(Threaded):
    """As it answers a visitor with no token."""

    def status(self, key):
        parent, account, text = self.posts[key]
        return {
            "id": str(key),
            "in_reply_to_id": None if parent is None else str(parent),
            "content": f"<p>{text}</p>",
            "url": f"https://social.example/@{account}/{key}",
            "replies_count": len(self.children(key)),
            "account": {"id": account, "acct": account},
        }

    def descendants(self, key, levels=20):
        for own in self.children(key) if levels else ():
            yield own
            yield from self.descendants(own, levels - 1)

    def __call__(self, request):
        key, _, part = request.path.removeprefix("/api/v1/statuses/").partition("/")
        if int(key) not in self.posts:
            return 404, {"error": "Record not found"}
        if not part:
            return 200, self.status(int(key))
        lists = {
            "ancestors": self.ancestors(int(key))[-40:],
            "descendants": list(self.descendants(int(key)))[:60],
        }
        return 200, {name: list(map(self.status, keys)) for name, keys in lists.items()}
