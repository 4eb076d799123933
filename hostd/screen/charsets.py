"""The four character set slots, through which older programs draw lines and boxes."""

from attrs import Factory, define

ASCII = "B"
SLOTS = "()*+"  # `ESC ( 0` puts the set "0" in the first slot
TRANSLATIONS = {
    "0": str.maketrans("`abcdefghijklmnopqrstuvwxyz{|}~", "◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·"),
    "A": str.maketrans("#", "£"),
}


@define
class Charsets:
    slots: list[str] = Factory(lambda: [ASCII] * len(SLOTS))
    level: int = 0
    active: str = ASCII  # that of the slot at `level`, unless restoring the cursor brought back another

    def designate(self, slot: int, charset: str) -> None:
        self.slots[slot] = charset
        if slot == self.level:
            self.active = charset

    def shift(self, level: int) -> None:
        self.level, self.active = level, self.slots[level]

    def select_ascii(self) -> None:
        self.designate(0, ASCII)
        self.shift(0)
