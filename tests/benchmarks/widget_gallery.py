"""Review the documented widgets of four libraries, and their twins without keys, ARIA or states.

npm ci --prefix tests/benchmarks/widgets
npm run --prefix tests/benchmarks/widgets build -- FOLDER
python -m tests.benchmarks.widget_gallery FOLDER [PATTERN...]
"""

import argparse
from collections import defaultdict
from pathlib import Path

from tests.benchmarks.reviewing import review

EVALS = ("controls", "dialogs", "keyboard", "widget-keys", "widgets")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("patterns", nargs="*", default=["*"], help="such as mui-* or *-tabs")
    arguments = parser.parse_args()
    pages = sorted(
        page
        for page in arguments.folder.glob("*.html")
        if any(Path(page.name.partition(".")[0]).match(glob) for glob in arguments.patterns)
    )
    report = review(arguments.folder, pages, *(f"--eval={name}" for name in EVALS))
    found = defaultdict(set)
    for finding in report["findings"]:
        for place in finding["places"]:
            found[Path(place["url"]).name].add((finding["verdict"], finding["rule"]))

    intact = [page.name for page in pages if len(page.suffixes) == 1]
    twins = {page.name: f"{page.name.partition('.')[0]}.html" for page in pages}
    new = {twin: found[twin] - found[own] for twin, own in twins.items() if twin != own}
    faulted = [name for name in intact if "violation" in dict(found[name])]
    caught = [twin for twin, rules in new.items() if "violation" in dict(rules)]
    for name in intact:
        if found[name]:
            print("intact", name, sorted(found[name]))
    for twin in sorted(new.keys() - caught):
        print("missed", twin, sorted(new[twin]))
    print(f"{len(faulted)} of {len(intact)} intact widgets have a violation")
    print(f"{len(caught)} of {len(new)} broken twins have a new violation")
    print(f"{sum(map(bool, new.values()))} have a new finding of any kind")


if __name__ == "__main__":
    main()
