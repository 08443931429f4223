import logging
import re

IBAN = r"\b[A-Za-z]{2}\d{2}(?:[ -]?[A-Za-z0-9]{4}){2,7}(?:[ -]?[A-Za-z0-9]{1,3})?\b"
DATE = r"(?:19|20)\d\d-[01]\d-[0-3]\d(?![\d-])"
# An IBAN, or enough digits to be an account, whether or not they are written in groups.
ACCOUNT = re.compile(rf"{IBAN}|(?P<date>{DATE})|\d(?:[ -]?\d){{5,}}")
SECRET = re.compile(
    r"(?<=/join/)[\w-]+"  # invitation and recovery links sign a person in
    r"|(?<=\bcs_)[\w-]{20,}"  # API tokens
    r"|(?<=\?)[\w.%-]+=[^\s\"']*"  # a query holds whatever someone searched for
    r"|(?<=://)[^\s/@]*:[^\s/@]+(?=@)"  # the password in a server's address
)


class MaskingFormatter(logging.Formatter):
    """Masks after formatting, because a database error or a traceback can quote a whole row."""

    def format(self, record: logging.LogRecord) -> str:
        text = SECRET.sub("…", super().format(record))
        masked = ACCOUNT.sub(lambda found: found["date"] or f"••••{found[0][-4:]}", text)
        return f"{self.formatTime(record)} {record.levelname} {record.name}: {masked}"
