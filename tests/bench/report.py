"""The tables that the benchmark prints, and its count of targets."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

RELATIONS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge, ">": operator.gt}


class Target(NamedTuple):
    relation: str
    bound: float

    def met_by(self, figure: float) -> bool:
        return bool(RELATIONS[self.relation](figure, self.bound))


def digits(figure: float) -> str:
    if isinstance(figure, int):
        return str(figure)
    size = abs(figure)
    return f"{figure:.{0 if size >= 100 else 3 if size < 1 else 2}f}"


class Report:
    def __init__(self, judging: bool) -> None:
        self.judging = judging
        self.title = ""
        self.met = 0
        self.missed: list[str] = []
        self.skipped = 0

    def table(self, title: str, *headings: str) -> None:
        self.title = title
        print(f"\n{title}")
        if headings:
            self.print_row("", headings, "")

    def print_row(self, label: str, cells: Sequence[str], verdict: str) -> None:
        print(
            f"{label:23}{''.join(f'{cell:>7}' for cell in cells)}  {verdict}".rstrip(), flush=True
        )

    def verdict(self, label: str, met: bool) -> str:
        if not self.judging:
            return "-"
        self.met += met
        if not met:
            self.missed.append(f"{self.title}: {label}")
        return "met" if met else "MISSED"

    def row(self, label: str, figures: Sequence[float], target: Target | None = None) -> None:
        """The target is for the last figure."""
        verdict = ""
        if target:
            word = self.verdict(label, target.met_by(figures[-1]))
            verdict = f"{target.relation} {target.bound:g} {word}"
        self.print_row(label, [digits(figure) for figure in figures], verdict)

    def columns(
        self, title: str, columns: Mapping[str, Iterable[tuple[str, float, Target]]]
    ) -> None:
        """A whole table. Each column gives every row's label, figure and target."""
        self.table(title, *columns)
        for cells in zip(*columns.values()):
            label, _, target = cells[-1]
            self.row(label, [figure for _, figure, _ in cells], target)

    def race_table(self, title: str, isas: Sequence[str]) -> None:
        self.table(title, "peer", *(word for isa in isas for word in (isa, "times")))

    def race(self, label: str, peer: float, ours: Sequence[float], least: float = 0) -> None:
        """A peer's time, then ours and how many times as fast that is, per instruction set."""
        figures = [peer, *(figure for ms in ours for figure in (ms, peer / ms))]
        self.row(label, figures, Target(">=", least) if least else None)

    def ratio(self, label: str, base: float, other: float, target: Target | None = None) -> None:
        self.row(label, [base, other, other / base], target)

    def skip(self, section: str, reason: str) -> None:
        self.skipped += 1
        print(f"\nSkipped {section}: {reason}")

    def conclude(self) -> None:
        if not self.judging:
            print("\nA quick run only shows that the sections work: its figures mean nothing.")
            return
        print(
            f"\nTargets: {self.met} met, {len(self.missed)} missed; {self.skipped} sections skipped"
        )
        for name in self.missed:
            print(f"  {name}")
