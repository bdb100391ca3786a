"""Limits on input, each far above what real ads need. docs/limits.md explains them."""

MIB = 1 << 20

RECORD_BYTES = 32 * MIB  # one page, reply or table row, after decompression
FILE_BYTES = 1 << 40  # one file, after decompression
EXPANSION_RATIO = 1000  # decompressed over compressed size, checked past RECORD_BYTES
NESTING_DEPTH = 200  # of JSON values and of marked-up items
ARCHIVE_DEPTH = 3  # archives inside archives
TEXT_CHARS = 1_000_000  # one ad's description, with its markup
LINE_CHARS = 2_000  # a title, name, place or pay string
URL_CHARS = 16_000  # a web address
LISTING_PAGES = 20_000  # of one target in one download
PAY_PASSAGE_CHARS = 30_000  # of the passages around money in one ad; pay is not looked for in later ones
WORKBOOK_BYTES = 2 << 30  # an Excel file, unpacked: it is read whole
SITE_JOBS = 100_000  # in one dashboard, which computes in the browser
REFERENCE_BYTES = 256 * MIB  # a sponsor register or wage table, unpacked: it is read whole
