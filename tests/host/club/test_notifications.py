"""Tests of the queue of notifications that concurrent requests share."""

import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from spadille_host.club import app_context


def test_concurrent_requests_get_each_notification_once(tmp_path, monkeypatch):
    barrier = threading.Barrier(2, timeout=0.2)

    class InterleavingDeque(deque):
        """Make two threads read the queue together, unless a lock keeps one of them out."""

        def __iter__(self):
            items = list(super().__iter__())
            with suppress(threading.BrokenBarrierError):
                barrier.wait()
            return iter(items)

    monkeypatch.setattr(app_context, "deque", InterleavingDeque)
    context = app_context.AppContext(tmp_path)
    notification = app_context.Notification("Saved.")
    context.queue_notification(notification)
    with ThreadPoolExecutor(2) as executor:
        futures = [executor.submit(context.drain_notifications) for _ in range(2)]
    assert sorted((future.result() for future in futures), key=len) == [[], [notification]]
