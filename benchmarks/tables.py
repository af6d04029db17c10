"""Print Markdown tables."""


def table(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    line(*columns)
    print("|---" * len(columns) + "|")


def line(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
