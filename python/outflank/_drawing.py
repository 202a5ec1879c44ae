"""The board as a picture."""

from outflank._native import Position

_CELL = 36
_MARGIN = 20
_FILLS = {"black": "#111", "white": "#fff"}


def svg(position: Position) -> str:
    """The discs, a dot on each legal square, and a caption."""
    size, legal = position.size, position.legal_moves()
    board = size * _CELL
    width, height = board + 2 * _MARGIN, board + 2 * _MARGIN + 6
    parts = [f'<rect width="{width}" height="{height}" rx="6" fill="#23402f"/>']
    for row, digit in enumerate("12345678"[:size]):
        middle = _MARGIN + row * _CELL + _CELL // 2
        parts += [_text(middle, 14, "abcdefgh"[row]), _text(10, middle + 4, digit)]
        for column, letter in enumerate("abcdefgh"[:size]):
            x, y = _MARGIN + column * _CELL, _MARGIN + row * _CELL
            parts.append(
                f'<rect x="{x}" y="{y}" width="{_CELL}" height="{_CELL}"'
                ' fill="#2e8555" stroke="#23402f"/>'
            )
            centre = f'cx="{x + _CELL // 2}" cy="{y + _CELL // 2}"'
            if disc := position.disc_at(letter + digit):
                parts.append(f'<circle {centre} r="15" fill="{_FILLS[disc]}"/>')
            elif letter + digit in legal:
                parts.append(f'<circle {centre} r="4" fill="{_FILLS[position.side]}"/>')
    parts.append(_text(width // 2, height - 9, _caption(position)))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">'
        f"{''.join(parts)}</svg>"
    )


def _text(x: int, y: int, text: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="middle" fill="#e8f0ea">{text}</text>'


def _caption(position: Position) -> str:
    if position.result is None:
        verb = "move" if position.legal_bitboard else "pass"
        return f"{position.side.title()} to {verb}"
    if position.result == 0:
        return "A draw"
    return f"{'Black' if position.result > 0 else 'White'} won by {abs(position.result)}"
