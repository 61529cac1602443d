"""Who pays whom at the end of a session, in the fewest transfers.

A group of n accounts whose amounts sum to zero can settle among themselves in n - 1 transfers.
The fewest transfers therefore come from splitting the accounts into the most zero-sum groups.
"""

from spadille.session.payments import POOL_ACCOUNT, Transfer, match_transfers


def list_settling_transfers(results: dict[int, int], paid: dict[int, int]) -> list[Transfer]:
    """Return the transfers that take each account from `paid` to `results`, and empty the pool."""
    amounts_due = {account: result - paid.get(account, 0) for account, result in results.items()}
    amounts_due[POOL_ACCOUNT] = sum(paid.values())
    return find_fewest_transfers(amounts_due)


def find_fewest_transfers(amounts_due: dict[int, int]) -> list[Transfer]:
    """Return sorted transfers that settle `amounts_due`, in which a positive amount is received."""
    ungrouped = sorted([account for account in amounts_due if amounts_due[account]])
    groups = []
    # Pairing equal and opposite amounts is always optimal, and it shortens the search below.
    for account in ungrouped.copy():
        opposites = [other for other in ungrouped if amounts_due[other] == -amounts_due[account]]
        if account in ungrouped and opposites:
            groups.append([account, opposites[0]])
            ungrouped.remove(account)
            ungrouped.remove(opposites[0])
    groups += _split_into_most_groups(ungrouped, amounts_due)

    transfers = []
    for group in groups:
        transfers += match_transfers({account: amounts_due[account] for account in group})
    return sorted(transfers)


def _split_into_most_groups(accounts: list[int], amounts_due: dict[int, int]) -> list[list[int]]:
    """Partition `accounts` into as many zero-sum groups as possible.

    A subset is a bit mask over `accounts`. This finds the longest chain of nested zero-sum subsets,
    from the empty set to the full set. Each step in that chain adds one group.
    """
    longest_chains = {0: [0]}  # For each zero-sum subset, the longest chain that ends in it.
    for mask in _find_zero_sum_subsets([amounts_due[account] for account in accounts]):
        _, best_inner_mask = max(
            [
                (len(chain), inner_mask)
                for inner_mask, chain in longest_chains.items()
                if inner_mask & mask == inner_mask
            ]
        )
        longest_chains[mask] = longest_chains[best_inner_mask] + [mask]

    chain = longest_chains[(1 << len(accounts)) - 1]
    groups = []
    for inner_mask, outer_mask in zip(chain, chain[1:]):
        group_mask = outer_mask ^ inner_mask
        groups.append([account for bit, account in enumerate(accounts) if group_mask & (1 << bit)])
    return groups


def _find_zero_sum_subsets(amounts: list[int]) -> list[int]:
    """Return the bit masks of all non-empty subsets of `amounts` that sum to zero, ascending.

    The two halves are enumerated separately, which keeps the lists small.
    """
    low_count = len(amounts) // 2
    low_sums = _calculate_subset_sums(amounts[:low_count])
    masks = []
    for high_mask, high_sum in enumerate(_calculate_subset_sums(amounts[low_count:])):
        if -high_sum in low_sums:
            for low_mask, low_sum in enumerate(low_sums):
                if low_sum == -high_sum:
                    masks.append((high_mask << low_count) | low_mask)
    return masks[1:]  # The first mask is the empty set.


def _calculate_subset_sums(amounts: list[int]) -> list[int]:
    """Return the sum of each subset of `amounts`, indexed by the subset's bit mask."""
    subset_sums = [0]
    for amount in amounts:
        subset_sums += [subset_sum + amount for subset_sum in subset_sums]
    return subset_sums
