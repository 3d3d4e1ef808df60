import threading

import pytest

from swissknife.threads import in_parallel, with_retries


def test_many_items_keep_their_order_and_share_a_few_threads():
    threads = set()

    def double(number):
        threads.add(threading.current_thread())
        return 2 * number

    with in_parallel(double, range(1000), 3) as results:
        assert list(results) == list(range(0, 2000, 2))
    assert len(threads) <= 3


def test_an_interrupt_starts_nothing_more_and_tells_the_work_under_way():
    stop, begun, started = threading.Event(), threading.Event(), []

    def work(number):
        started.append(threading.current_thread())
        begun.set()
        assert stop.wait(10)

    with pytest.raises(KeyboardInterrupt), in_parallel(work, range(50), 1, stop):
        begun.wait(10)
        raise KeyboardInterrupt
    started[0].join(10)
    assert stop.is_set() and len(started) == 1


def test_only_the_named_fault_is_tried_again_and_the_last_one_is_raised():
    faults, pauses = [OSError("a"), OSError("b"), OSError("c"), KeyError()], []

    def attempt():
        raise faults.pop(0)

    with pytest.raises(OSError, match="c"):
        with_retries(attempt, OSError, (1, 2), lambda error, pause: pauses.append(pause))
    with pytest.raises(KeyError):
        with_retries(attempt, OSError, (3,), lambda error, pause: pauses.append(pause))
    assert pauses == [1, 2]
