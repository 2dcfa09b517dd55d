"""The frame as a model is shown it: enlarged, with the map's columns and rows along its edges."""

import io

from PIL import Image, ImageDraw, ImageFont

from clankie.contracts import View

SCALE = 3
MARGIN = 28
_TILE = 16
# The middle of the player's tile. The camera keeps it there in every decoded game.
_PLAYER_X, _PLAYER_Y = 120, 80


def labelled_png(view: View) -> bytes:
    """The labels stand in a margin, and only while the player is free: scripts move the camera."""
    frame = Image.fromarray(view.screen)
    frame = frame.resize((frame.width * SCALE, frame.height * SCALE), Image.Resampling.NEAREST)
    seen = view.observation
    if seen.overworld and seen.free:
        frame = _label(frame, seen.overworld.position.x, seen.overworld.position.y)
    file = io.BytesIO()
    frame.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _label(frame: Image.Image, x: int, y: int) -> Image.Image:
    sheet = Image.new("RGB", (frame.width + MARGIN, frame.height + MARGIN))
    sheet.paste(frame, (MARGIN, MARGIN))
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(15)

    def write(number: int, at: tuple[int, int], own: bool) -> None:
        if number >= -1:
            draw.text(at, str(number), "yellow" if own else "white", font, "mm")

    for step in range(-7, 8):
        across = MARGIN + (_PLAYER_X + step * _TILE) * SCALE
        write(x + step, (across, MARGIN // 2), step == 0)
    for step in range(-4, 5):
        down = MARGIN + (_PLAYER_Y + step * _TILE) * SCALE
        write(y + step, (MARGIN // 2, down), step == 0)
    return sheet
