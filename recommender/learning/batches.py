FEWEST_STEPS, SMALLEST = 200, 2


def batch_size(cases: int, largest: int) -> int:
    """Adam moves a weight by about its rate at each step, so a short log in full batches would teach nothing."""
    return min(largest, max(SMALLEST, cases // FEWEST_STEPS))
