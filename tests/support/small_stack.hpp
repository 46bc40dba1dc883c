// Runs a task on a thread whose stack has a given size.
#pragma once

#include <pthread.h>

#include <cstddef>

/// False if the thread could not be started.
template <class Task>
bool on_stack_of(std::size_t kilobytes, Task task) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kilobytes * 1024);
    pthread_attr_setguardsize(&attributes, std::size_t{64} << 20U); // So that no large frame steps over it.
    const auto run = [](void* given) -> void* {
        (*static_cast<Task*>(given))();
        return nullptr;
    };
    pthread_t thread{};
    const bool ran = pthread_create(&thread, &attributes, run, &task) == 0 && pthread_join(thread, nullptr) == 0;
    pthread_attr_destroy(&attributes);
    return ran;
}
