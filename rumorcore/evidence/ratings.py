"""Which published ratings plainly say true or false. Any other is only shown."""

from typing import Literal

from rumorcore.core.text.words import forms_of

_TRUE = """true, correct, accurate, verdadero, cierto, es verdad, verdadeiro, vrai, wahr, richtig,
stimmt, vero, waar, prawda, doğru, benar, правда, صحيح, सच, सही, 正確, 正确, 사실"""
_FALSE = """false, fake, fake news, untrue, not true, incorrect, wrong, hoax, fabricated,
pants on fire, pants fire, four pinocchios, falso, falsa, es falso, é falso, bulo, errado, faux,
infox, falsch, frei erfunden, bufala, notizia falsa, onwaar, nep, fałsz, yanlış, salah, hoaks, ложь,
фейк, неправда, خطأ, زائف, كاذب, गलत, झूठ, फर्जी, 錯誤, 错误, 誤り, 거짓"""

Meaning = Literal["supports", "refutes"]
_MEANINGS: dict[tuple[str, ...], Meaning] = {
    **{tuple(forms_of(rating)): "supports" for rating in _TRUE.split(",")},
    **{tuple(forms_of(rating)): "refutes" for rating in _FALSE.split(",")},
}


def plain_meaning(rating: str | None) -> Meaning | None:
    """The whole rating must be plain: "Mostly false", "True, but" and "False?" are not."""
    if not rating or "?" in rating:
        return None
    return _MEANINGS.get(tuple(forms_of(rating)))
