#include "shared.h"

#include "device.h"

#include <pthread.h>
#include <stdio.h>

static wmsm_context *create_context(struct failure *failure) {
    wmsm_options options = WMSM_INIT(wmsm_options);
    if (!device_from_environment(&options.device, failure)) return NULL;
    wmsm_context *context = NULL;
    wmsm_error error;
    succeeded(wmsm_context_create(&options, &context, &error), &error, failure);
    return context;
}

wmsm_context *shared_context(struct failure *failure) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static wmsm_context *shared;
    pthread_mutex_lock(&mutex);
    if (!shared) shared = create_context(failure);
    wmsm_context *context = shared;
    pthread_mutex_unlock(&mutex);
    return context;
}

void copy_message(const struct failure *failure, char *buffer, unsigned long long size) {
    if (size > sizeof failure->message) size = sizeof failure->message;
    if (failed(failure) && buffer) (void)snprintf(buffer, (size_t)size, "%s", failure->message);
}
