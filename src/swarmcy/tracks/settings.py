"""What an experimentalist chooses. Each setting is a command-line option, a keyword and a sample sheet's column."""

import math
import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from swarmcy.settings import Settings, refuse_unknown

ROLES = ("frame", "id", "x", "y")
CIRCLE_CORNERS = 256


def arena_corners(arena: str) -> list[tuple[float, float]]:
    shape, _, listed = arena.casefold().partition(":")
    try:
        numbers = [float(number) for number in listed.split(",")]
    except ValueError:
        numbers = []
    if all(map(math.isfinite, numbers)):
        match shape.strip(), numbers:
            case "rectangle", [left, bottom, right, top] if left != right and bottom != top:
                return [(left, bottom), (right, bottom), (right, top), (left, top)]
            case "circle", [x, y, radius] if radius > 0:
                angles = [math.tau * corner / CIRCLE_CORNERS for corner in range(CIRCLE_CORNERS)]
                return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]
            case "polygon", _ if len(numbers) >= 6 and len(numbers) % 2 == 0:
                return list(zip(numbers[::2], numbers[1::2], strict=True))
    raise ValueError("write rectangle:X0,Y0,X1,Y1 or circle:X,Y,RADIUS or polygon:X1,Y1,X2,Y2,X3,Y3,...")


def _checked_arena(arena: str) -> str:
    arena_corners(arena)
    return arena


def _parse_columns(value: Any) -> Any:
    if isinstance(value, str):
        pairs = [item.partition("=") for item in value.split(",")]
        value = {role.strip().casefold(): name.strip() for role, _, name in pairs}
        if len(value) < len(pairs) or not all(value.values()):
            raise ValueError("name each role's column once, like id=track,x=X")
    if isinstance(value, dict):
        refuse_unknown(value, ROLES, "role")
    return value


def _parse_range(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if match := re.fullmatch(r"(-?\d+)?:(-?\d+)?", value.replace(" ", "")):
        return match.groups()
    raise ValueError("write FIRST:LAST, like 100:500 or 100:")


class TrackSettings(Settings):
    arena: Annotated[str, AfterValidator(_checked_arena)] | None = None
    """rectangle:X0,Y0,X1,Y1 or circle:X,Y,RADIUS or polygon:X1,Y1,X2,Y2,...; if not given, the positions' hull."""
    box: float | None = Field(None, gt=0)
    """Side of the torus, if the tracks are periodic."""
    kappa: int = Field(6, ge=1, le=32)
    """Nearest neighbours in the local descriptors."""
    fps: float | None = Field(None, gt=0)
    """Frames per second; if not given, what the file says."""
    frames: Annotated[tuple[int | None, int | None] | None, BeforeValidator(_parse_range)] = None
    """FIRST:LAST frame to use, both included, as the file numbers them."""
    window: int = Field(25, ge=1, le=10**9)
    """Frames over which velocities are averaged and that get one regime."""
    lag: int = Field(1, ge=1, le=10**6)
    """A heading is the direction to the position this many frames later."""
    heading: str | None = None
    """Use a stored heading: the column of an angle, or two of a vector, like mux,muy."""
    angle_unit: Literal["radians", "degrees"] | None = None
    """Of a stored angle; needed only if it goes beyond ±2π."""
    columns: Annotated[dict[str, str] | None, BeforeValidator(_parse_columns)] = None
    """Which column holds frame, id, x or y, like id=track,x=X."""
    body_part: str | None = None
    """DeepLabCut: the point to follow; if not given, the one named center, or the only one."""
    likelihood: float = Field(0, ge=0, le=1)
    """DeepLabCut: points less likely than this are missing, as are those of likelihood 0."""
