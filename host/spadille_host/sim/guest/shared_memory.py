"""The layout of the memory that host and guest share, and their protocol. Both import this file.

To wait, the guest fills in the `wait_` fields, sends WAITING over a socket, and blocks until the
host replies with one byte. Virtual time advances only while the guest waits.
"""

# The memory starts with these signed 64-bit fields.
STATE_FIELDS = (
    "now_us",  # virtual time
    "wait_until_us",
    "wait_mode",  # one of the WAIT_ constants
    "wait_for_console",  # whether bytes from USB end the wait
    "edge_time_us",  # the three `edge_` fields describe a PIN_EDGE reply
    "edge_pin",
    "edge_level",
    "pin_levels",  # one bit for each input pin
    "panel_busy_until_us",
    "is_led_on",
    "vsys_millivolts",
    "is_radio_on",
    "radio_start_count",
    "is_bus_clock_slow",  # true from power-up until the first light sleep
    "rtc_offset_seconds",  # the real-time clock minus virtual time
    "read_count",
    "program_count",
    "erase_count",
    "power_cut_operation",  # power fails when program_count + erase_count equals this
    "is_cut_torn",  # whether that operation is partly carried out
    "trace_length",  # in bytes
)

# The trace follows the fields. It buffers what the guest has sent to the panel.
TRACE_OFFSET = 8 * len(STATE_FIELDS)
TRACE_CAPACITY = 1 << 16
TOTAL_BYTES = TRACE_OFFSET + TRACE_CAPACITY
# Each record has this header (time in microseconds, kind, value, data length), then the data.
TRACE_HEADER_FORMAT = "<qBII"
TRACE_HEADER_BYTES = 17
TRACE_COMMAND = 0  # the value is the baud rate
TRACE_DATA = 1  # the value is the baud rate
TRACE_RESET_PIN = 2  # the value is the pin's level

WAIT_DELAY = 0  # interrupt handlers run, and the wait continues
WAIT_IDLE = 1  # an interrupt ends the wait
WAIT_LIGHT_SLEEP = 2  # an interrupt ends the wait
WAIT_INTERRUPTS_DISABLED = 3

# Messages from the guest.
WAITING = b"w"
AT_REPL = b"r"
EVALUATION_RESULT = b"="  # followed by one line of JSON

# Replies from the host.
WAIT_EXPIRED = b"t"
PIN_EDGE = b"e"
CONSOLE_INPUT = b"c"
EVALUATE = b"?"  # followed by one line of Python

# Exit statuses of the guest.
EXIT_SOFT_RESET = 0
EXIT_HARD_RESET = 70
EXIT_POWER_LOST = 71

VBUS_PIN = 24
BLOCK_BYTES = 4096
