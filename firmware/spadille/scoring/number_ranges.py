"""Selection of one number from a long sequence, through nested ranges on the five answer keys."""

from spadille.scoring.questions import ANSWER_KEY_COUNT, Answer, AnswerGroup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from spadille.scoring.questions import KeyContent

    AnswerBuilder = Callable[[int], Answer]


def spread_numbers(
    numbers: Sequence[int], build_answer: AnswerBuilder, range_sizes: tuple[int, ...] = ()
) -> list[KeyContent]:
    """Return keys that divide `numbers` into ranges. A key with several numbers opens its range.

    Args:
        build_answer: Returns the answer for one number.
        range_sizes: How many numbers each of the first keys holds. One more key holds the rest. By
            default, the sizes minimize the presses that the worst case needs.
    """
    if not range_sizes:
        range_size = 1
        # With fewer than ten numbers, four get a key each and the last key holds the rest.
        if len(numbers) >= 2 * ANSWER_KEY_COUNT:
            while range_size * ANSWER_KEY_COUNT < len(numbers):
                range_size *= ANSWER_KEY_COUNT
        range_sizes = (range_size,) * (ANSWER_KEY_COUNT - 1)
    keys = []
    for range_size in range_sizes:
        keys.append(_build_range_key(numbers[:range_size], build_answer))
        numbers = numbers[range_size:]
    keys.append(_build_range_key(numbers, build_answer))
    return keys


def _build_range_key(numbers: Sequence[int], build_answer: AnswerBuilder) -> KeyContent:
    if len(numbers) == 0:
        return None
    if len(numbers) == 1:
        return build_answer(numbers[0])
    label = "stretch:%d:%d" % (numbers[0], numbers[-1])
    return AnswerGroup(label, lambda: spread_numbers(numbers, build_answer))


def make_number_answer_builder(fact: str) -> AnswerBuilder:
    """Return a `build_answer` function whose answers set `fact` to the number."""
    return lambda number: Answer(str(number), {fact: number})
