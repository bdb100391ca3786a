from datetime import date

PERIODS_A_YEAR = {"hour": 2080, "day": 260, "week": 52, "fortnight": 26, "month": 12, "year": 1}


def annualise(amount: float | None, period: str | None) -> float | None:
    return amount * PERIODS_A_YEAR[period] if amount and period else None


def to_eur(amount: float | None, currency: str | None, day: date | None) -> float | None:
    return amount if currency == "EUR" else None
