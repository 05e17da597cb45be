"""A picture that is kept with a case."""

import base64
import io
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from rumorcore.core import limits
from rumorcore.core.errors import InputError
from rumorcore.core.fields import Record, Text

if TYPE_CHECKING:
    from PIL.Image import Image

    from rumorcore.core import Case

KEPT_SIDE = 1_600
_COARSE_DIGITS = 64
_COARSE_BITS = 31  # of 256, as with Meta's PDQ
_FINE_BITS = 100  # of 1,024
_FLAT_SHARE = 0.6
_LEAST_CONTRAST = 2.0
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")


class Picture(Record):
    """A copy of at most 1,600 pixels a side, with none of the original's metadata."""

    data: str = Field(repr=False)
    """A JPEG file, in base64."""
    hash: Annotated[str, Field(pattern=r"^(?:[0-9a-f]{64,320})?$")] = ""
    """Its perceptual hash. Empty for a picture that is too plain to be recognised again."""
    text: Text = ""
    """All the words that were read in it, before any correction."""

    @classmethod
    def of(cls, image: "Image", text: str = "") -> "Picture":
        return cls(data=base64.b64encode(as_jpeg(image)).decode(), hash=hash_of(image), text=text)

    def jpeg(self) -> bytes | None:
        """Encoded afresh, since a case file from elsewhere may hold metadata. None if damaged."""
        try:
            return as_jpeg(decode(base64.b64decode(self.data)))
        except (InputError, ValueError):
            return None

    def data_url(self) -> str | None:
        jpeg = self.jpeg()
        return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}" if jpeg else None


def pictures_in(case: "Case") -> list[Picture]:
    """The case's own pictures, then those that its passages in use were read from."""
    read_from = [piece.picture for piece in case.evidence if piece.enabled and piece.picture]
    return list({picture.data: picture for picture in [*case.pictures, *read_from]}.values())


def hash_of(image: "Image") -> str:
    """A perceptual hash, in hex. Empty for a plain picture, whose bits are noise.

    Screenshots of one app share their coarse hash, so a picture that is mostly flat background
    gets a fine one after it. That would be noise in a blurred photo.
    """
    import imagehash
    from PIL import ImageStat

    grey = image.convert("L")
    small = grey.resize((64, 64))
    if ImageStat.Stat(small).stddev[0] < _LEAST_CONTRAST:
        return ""
    shades = sorted(small.point(lambda shade: shade // 16).histogram())
    is_flat = sum(shades[-2:]) > _FLAT_SHARE * sum(shades)
    return "".join(str(imagehash.phash(grey, side)) for side in ((16, 32) if is_flat else (16,)))


def same_picture(hash: str, other: str) -> bool:
    """Whether two hashes are of one picture, even resized or recompressed."""

    def apart(part: slice) -> int:
        ours, theirs = hash[part], other[part]
        return (int(ours, 16) ^ int(theirs, 16)).bit_count() if ours and theirs else 0

    coarse, fine = slice(_COARSE_DIGITS), slice(_COARSE_DIGITS, None)
    return bool(hash and other) and apart(coarse) <= _COARSE_BITS and apart(fine) <= _FINE_BITS


def decode(content: bytes) -> "Image":
    """The picture upright and in RGB. Its size is checked before its pixels are decoded."""
    from PIL import Image, ImageOps, ImageStat

    try:
        opened = Image.open(io.BytesIO(content), formats=_FORMATS)
        limits.PICTURE_PIXELS.check(opened.width * opened.height)
        image = ImageOps.exif_transpose(opened)
        if image.mode.startswith("I"):  # converting would clip 16 bits, not scale them
            image = image.convert("I").point(lambda value: value / 256)
        if not image.has_transparency_data:
            return image.convert("RGB")
        image = image.convert("RGBA")
    except InputError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise limits.PICTURE_PIXELS.refusal() from error
    except Exception as error:  # each format's decoder has errors of its own
        if content[4:8] == b"ftyp" and b"avif" not in content[:32]:
            raise InputError("It is a HEIC picture. Save it as JPEG or PNG.") from error
        raise InputError("The picture is damaged or cut off. Save it again.") from error
    alpha = image.getchannel("A")
    is_light = ImageStat.Stat(image.convert("L"), alpha).mean[0] > 200
    page = Image.new("RGB", image.size, "black" if is_light else "white")
    page.paste(image, mask=alpha)
    return page


def as_jpeg(image: "Image") -> bytes:
    copy, file = image.copy(), io.BytesIO()
    copy.thumbnail((KEPT_SIDE, KEPT_SIDE))
    copy.info.clear()
    copy.save(file, "JPEG", quality=85)
    return file.getvalue()
