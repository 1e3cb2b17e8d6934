"""Time and score any method with no Django and no database, for instance on a machine with a GPU."""

import sys
from argparse import ArgumentParser, Namespace
from pkgutil import resolve_name
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from recommender.learning import methods
from recommender.learning.advice import Advisor
from recommender.learning.protocols.arguments import add_study_arguments, positive
from recommender.learning.protocols.generated import generate
from recommender.learning.protocols.packs import read_pack
from recommender.learning.protocols.studies import PROTOCOLS, CannotEvaluate, Study

TEST_SHARE = 0.1


def time_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except ZoneInfoNotFoundError:
        raise ValueError from None


def benchmark(given: Namespace) -> str:
    if given.pack:
        title, (items, log, test_start) = f"The pack {given.pack}", read_pack(given.pack, given.time_zone)
    else:
        title, (items, log) = "Generated data", generate(given.items, given.events)
        test_start = int(len(log) * (1 - TEST_SHARE))
    study = Study(
        items,
        log,
        Advisor(items),
        test_start,
        methods.PATHS | methods.EVALUATION_PATHS,
        given.methods,
        given.sample,
        given.seed,
        {"dual_lstm_size": given.dual_lstm_size},
        lambda doing: print(doing, file=sys.stderr),
    )
    tables = resolve_name(PROTOCOLS[given.protocol])(study)
    return "\n\n".join([title, *(str(table) for table in tables if table.plot != "lines")])


def main() -> None:
    parser = ArgumentParser("python -m recommender.learning", description=__doc__)
    add_study_arguments(parser, PROTOCOLS)
    parser.add_argument("--items", type=positive, default=2400, help="to generate when there is no pack")
    parser.add_argument("--events", type=positive, default=50_000, help="to generate when there is no pack")
    parser.add_argument("--time-zone", type=time_zone, default="UTC", help="of a pack's items")
    parser.add_argument("--dual-lstm-size", choices=["small", "paper"], default="small")
    try:
        print(benchmark(parser.parse_args()))
    except CannotEvaluate as cause:
        sys.exit(str(cause))


if __name__ == "__main__":
    main()
