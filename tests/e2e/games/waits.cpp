// Falls behind the real clock, and then waits in several ways for work that ends well within the wait.
#include <cassert>
#include <condition_variable>
#include <cstdio>
#include <future>
#include <semaphore.h>
#include <thread>
#include <unistd.h>

using namespace std::chrono_literals;

static timespec soon(clockid_t clock) {
    timespec time;
    clock_gettime(clock, &time);
    time.tv_sec++;
    return time;
}

int main() {
    soon(CLOCK_REALTIME);
    soon(CLOCK_MONOTONIC);
    usleep(1100000);

    sem_t loaded;
    sem_init(&loaded, 0, 0);
    auto work = std::async(std::launch::async, [&] { usleep(20000), sem_post(&loaded), usleep(20000); });
    const timespec deadline = soon(CLOCK_REALTIME);
    assert(!sem_timedwait(&loaded, &deadline));
    assert(work.wait_for(1s) == std::future_status::ready);

    std::mutex mutex;
    std::condition_variable changed;
    std::unique_lock lock(mutex);
    std::thread other([&] { usleep(20000), std::lock_guard{mutex}, changed.notify_one(); });
    const auto before = std::chrono::steady_clock::now();
    assert(changed.wait_for(lock, 1s) == std::cv_status::no_timeout);
    other.join();
    assert(changed.wait_for(lock, 20ms) == std::cv_status::timeout);
    assert(std::chrono::steady_clock::now() - before == 20ms);
    puts("every wait lasted");
}
