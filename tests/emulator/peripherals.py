"""Replacements for the rp2040py peripherals that take no emulated time, or are slow to emulate."""

from collections import defaultdict

from rp2040py.memory_map import RAM_START_ADDRESS
from rp2040py.peripherals import clocks, dma, spi, ssi
from rp2040py.peripherals.peripheral import BasePeripheral

# Typical times for the Pico's W25Q16JV.
ERASE_TIME_NS = 45e6
PAGE_PROGRAM_TIME_NS = 0.4e6
PLL_LOCK_TIME_NS = 0.2e6  # an estimate, for both PLLs
SPI_CLOCKS_PER_BYTE = 9.5  # in mode 0 the controller leaves a gap after each byte
SPI1_DATA_ADDRESS = 0x40040000 + spi.SSPDR
DMA_CHANNEL_COUNT = 12
DMA_CHANNEL_STRIDE = 0x40


class ClockController(clocks.RPClocks):
    def __init__(self, chip):
        super().__init__(chip.rp2040, "clocks")
        self._chip = chip

    @property
    def is_on_crystal(self):
        """Whether the core runs without its PLL: at start-up, and in and around a light sleep."""
        return not self.sys_ctrl & 1

    @property
    def peripheral_hz(self):
        uses_usb_pll = self.peri_ctrl >> 5 & 7 == 2
        return 48e6 if uses_usb_pll else 125e6

    def write_uint32(self, offset, value):
        if offset == clocks.CLK_SYS_CTRL and self.is_on_crystal and value & 1:
            self._chip.clock.tick(PLL_LOCK_TIME_NS)
        super().write_uint32(offset, value)


class RegisterFile(BasePeripheral):
    """A peripheral whose registers only store what is written to them."""

    def __init__(self, chip):
        super().__init__(chip.rp2040, type(self).__name__)
        self._chip = chip
        self._registers = defaultdict(int)

    def read_uint32(self, offset):
        return self._registers[offset]

    def write_uint32(self, offset, value):
        self._registers[offset] = value


class SpiController(RegisterFile):
    """Only transmits, and stalls the core until the bytes have been sent."""

    def __init__(self, chip):
        super().__init__(chip)
        self._registers[spi.SSPSR] = spi.TFE | spi.TNF
        self.on_transmit = lambda data: None

    @property
    def baud_rate(self):
        clock_rate = 1 + (self._registers[spi.SSPCR0] >> spi.SCR_SHIFT & spi.SCR_MASK)
        divisor = self._registers[spi.SSPCPSR] * clock_rate
        return self._chip.clock_controller.peripheral_hz / divisor

    @property
    def mode(self):
        control = self._registers[spi.SSPCR0]
        return 2 * bool(control & spi.SPO) + bool(control & spi.SPH)

    def send_bytes(self, data):
        self._chip.clock.tick(len(data) * SPI_CLOCKS_PER_BYTE * 1e9 / self.baud_rate)
        self.on_transmit(data)

    def write_uint32(self, offset, value):
        if offset == spi.SSPDR:
            self.send_bytes(bytes([value & 0xFF]))
        else:
            super().write_uint32(offset, value)


class DmaController(RegisterFile):
    """Carries out MicroPython's long SPI writes in one step, and ignores other transfers."""

    def write_uint32(self, offset, value):
        super().write_uint32(offset, value)
        if offset != dma.MULTI_CHAN_TRIGGER:
            return
        for channel in range(DMA_CHANNEL_COUNT):
            base = DMA_CHANNEL_STRIDE * channel
            is_triggered = value >> channel & 1
            if is_triggered and self._registers[base + dma.CHN_WRITE_ADDR] == SPI1_DATA_ADDRESS:
                start = self._registers[base + dma.CHN_READ_ADDR] - RAM_START_ADDRESS
                byte_count = self._registers[base + dma.CHN_TRANS_COUNT]
                self._chip.spi.send_bytes(bytes(self.rp2040.sram[start : start + byte_count]))


class FlashController(ssi.RPSSI):
    """Adds the time of erasing and programming, which also empty the flash cache."""

    def __init__(self, chip):
        super().__init__(chip.rp2040, "flash")
        self._chip = chip
        self.erase_count = 0

    def _apply_command(self):
        command = self._tx_buffer[0] if self._tx_buffer else None
        super()._apply_command()
        if command in (ssi.CMD_SECTOR_ERASE, ssi.CMD_PAGE_PROGRAM):
            is_erase = command == ssi.CMD_SECTOR_ERASE
            self.erase_count += is_erase
            self._chip.clock.tick(ERASE_TIME_NS if is_erase else PAGE_PROGRAM_TIME_NS)
            self._chip.flush_flash_cache()
