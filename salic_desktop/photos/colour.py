"""Any decoded picture to 8-bit sRGB."""

import contextlib
import functools
import io
import re

import numpy as np
from PIL import Image, ImageCms

BLANK = 24  # grey levels between the darkest and the lightest pixel
DARK = 64, 64, 64
SRGB = re.compile(r"sRGB(?!.*([Ll]inear|-g\d\d))")  # but not with another curve, as in Krita's sRGB-elle-V2-g10


def resizable(image: Image.Image) -> Image.Image:
    """The picture in an 8-bit mode that Pillow resamples properly."""
    if image.mode.startswith("I") or image.mode == "F":
        # Pillow's own conversion clips 16-bit grey to white.
        values = np.asarray(image)
        scale = 255 if image.mode == "F" and values.max() <= 1 else 1 / 257
        return Image.fromarray((values * np.float32(scale)).clip(0, 255).astype(np.uint8))
    if image.format == "PSD" and image.mode == "RGBA":
        return image.convert("RGB")  # it is on white already, and the fourth channel may be a saved selection
    if image.mode in ("P", "PA") or "transparency" in image.info:
        return image.convert("RGBA" if image.has_transparency_data else "RGB")
    return image.convert("L") if image.mode == "1" else image


def is_blank(picture: Image.Image) -> bool:
    darkest, lightest = picture.convert("L").getextrema()
    return bool(lightest - darkest < BLANK)  # type: ignore[operator]


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Transparent parts become white, or dark where the picture would vanish on white."""
    alpha = image.getchannel("A") if image.mode in ("RGBA", "LA") else None
    colour = image.convert(image.mode[:-1]) if alpha else image
    if profile and (transform := _transform(bytes(profile), colour.mode)):
        colour = transform.apply(colour)
    colour = colour.convert("RGB")
    if alpha:
        on_white = Image.composite(colour, Image.new("RGB", colour.size, "white"), alpha)
        vanishes = is_blank(on_white) and not is_blank(alpha)
        colour = Image.composite(colour, Image.new("RGB", colour.size, DARK), alpha) if vanishes else on_white
    colour.info.clear()
    return colour


@functools.lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for sRGB, and for a profile that is damaged or describes another mode."""
    with contextlib.suppress(OSError, ImageCms.PyCMSError):
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if not SRGB.match(ImageCms.getProfileDescription(source)):
            # A transform's one-pixel cache is not safe to share between threads.
            flags = ImageCms.Flags.NOCACHE
            return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB", flags=flags)
    return None
