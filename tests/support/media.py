"""Pictures, recordings and emails, made on the spot."""

import io
from email.message import EmailMessage

import numpy as np
from PIL import Image, ImageDraw, ImageFont


def drawn(*lines, size=(640, 360), dark=False):
    """Each line is its text, or its text and where it starts."""
    image = Image.new("RGB", size, "black" if dark else "white")
    font = ImageFont.truetype("DejaVuSans.ttf", 22)
    for at, line in enumerate(lines):
        text, *place = [line, 20, 20 + 30 * at] if isinstance(line, str) else line
        ImageDraw.Draw(image).text(place, text, "white" if dark else "black", font)
    return image


def photo(seed):
    """Blurred patches of colour, with no words."""
    patches = np.random.default_rng(seed).integers(0, 256, (12, 16, 3), np.uint8)
    return Image.fromarray(patches).resize((480, 360))


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def recorded(samples, rate=16_000, kind="WAV", subtype=None):
    import soundfile

    file = io.BytesIO()
    soundfile.write(file, samples, rate, subtype, format=kind)
    return file.getvalue()


def mail(text, subject="Fwd: A tip", subtype="plain", **attachments):
    """A keyword such as `memo_txt` attaches memo.txt."""
    message = EmailMessage()
    message["From"], message["To"] = "reader@mail.example", "tips@desk.example"
    message["Subject"], message["Date"] = subject, "Tue, 03 Mar 2026 09:00:00 +0000"
    message.set_content(text, subtype)
    for name, content in attachments.items():
        filename = name.replace("_", ".")
        message.add_attachment(content, "application", "octet-stream", filename=filename)
    return message.as_bytes()
