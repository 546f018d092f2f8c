"""The caps on input. docs/limits.md lists them for users."""

MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_NESTING = 500  # Browsers flatten a tree at 512 levels, after which it is no longer what the author wrote.
PARSE_SECONDS = 20  # for one script
MAX_TAGS = 1_000_000
MAX_LXML_ATTRIBUTES = 5_000  # lxml takes quadratic time to add them to one element
MAX_MARKDOWN_CHARACTERS = 2_000_000
MAX_MARKDOWN_NESTING = 100
MAX_FOLDER_FILES = 20_000
MAX_LISTED_FILES = 200_000  # with those of virtual environments and caches
MAX_FOLDER_DEPTH = 500
MAX_FOLDER_BYTES = 100 * 1024 * 1024
MAX_RENDERED_NODES = 200_000
MAX_ARCHIVE_BYTES = 200 * 1024 * 1024
MAX_JSON_NESTING = 50
MAX_YAML_VALUES = 200_000  # aliases let a small file stand for a huge one
MAX_SCREENSHOT_HEIGHT = 4000  # for a judge, whose server would shrink a longer picture until nothing can be read
MAX_EVIDENCE = 10
MAX_MATCHES = 1000  # of a forbidden pattern, in one text
PATTERN_SECONDS = 1.0
XPATH_SECONDS = 3.0
CHARACTERS_PER_EXTRA_SECOND = 2_000_000  # a large file gets longer for a pattern or an XPath
MAX_PACKAGE_BYTES = 500 * 1024 * 1024
NPM_SECONDS = 300
ESBUILD_SECONDS = 120
KIT_SECONDS = 120  # for one run of the TypeScript compiler or of Tailwind
