"""Calendar arithmetic on dates in the form "2027-01-05". MicroPython has no datetime module."""


def format_date(year: int, month: int, day: int) -> str:
    return "%04d-%02d-%02d" % (year, month, day)


def parse_date(date: str) -> list[int]:
    """Return the year, month and day of `date`."""
    return [int(part) for part in date.split("-")]


def is_valid_date(text: str) -> bool:
    try:
        year, month, day = parse_date(text)
    except ValueError:
        return False
    return 1 <= month <= 12 and 1 <= day <= get_days_in_month(year, month)


def get_days_in_month(year: int, month: int) -> int:
    if month == 2:
        is_leap_year = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
        return 29 if is_leap_year else 28
    return 30 if month in (4, 6, 9, 11) else 31


def add_days(date: str, day_count: int) -> str:
    """Return the date `day_count` days after `date`. `day_count` must not be negative."""
    year, month, day = parse_date(date)
    day += day_count
    while day > get_days_in_month(year, month):
        day -= get_days_in_month(year, month)
        month += 1
        if month > 12:
            month = 1
            year += 1
    return format_date(year, month, day)
