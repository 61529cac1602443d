"""The types of a custom game's definition, for the type checker only.

A definition is JSON, stored in config.json and in ledgers. docs/own-games.md explains each key.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Required, TypedDict

    class ContractDefinition(TypedDict, total=False):
        id: Required[str]
        name: Required[str]
        key: str  # the short form of `name`, for a key label
        partner: str  # "known", "hidden" or "accepts"
        trumps: bool
        forced: bool
        house: bool
        needs: int  # the minimum number of tricks
        at_most: int  # the maximum number of tricks, in a misère
        price: int
        won: int
        lost: int
        overtrick: int
        undertrick: int

    class PremiumDefinition(TypedDict, total=False):
        id: Required[str]
        name: Required[str]
        key: str
        adds: int
        multiplies: int
        up_to: int  # the maximum count, if the premium is counted rather than yes or no
        when: str  # "won" or "lost"
        contracts: list[str]
        house: bool

    class GameDefinition(TypedDict, total=False):
        format: Required[int]
        title: Required[str]
        key: str
        source: str
        players: int
        clockwise: bool
        tricks: int
        one_call: bool
        elder_holds: bool
        trump_cards: str
        plain_cards: str
        contracts: Required[list[ContractDefinition]]
        premiums: list[PremiumDefinition]

    # A part of a definition that has prices.
    PricedPart = ContractDefinition | PremiumDefinition
