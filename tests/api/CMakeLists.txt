add_library(wmsm_test_problem OBJECT problem.c)
target_link_libraries(wmsm_test_problem PUBLIC wmsm_test_support Threads::Threads)

wmsm_add_test(api_arguments PUBLIC SOURCES arguments.c LIBRARIES wmsm_test_problem)
wmsm_add_test(api_known_answer SOURCES known_answer.c)
wmsm_add_test(api_profiles SOURCES profiles.c LIBRARIES wmsm_test_problem)
wmsm_add_test(api_adapters PUBLIC GPU SOURCES adapters.c LIBRARIES wmsm_test_problem)

wmsm_add_test_program(api_jobs PUBLIC SOURCES jobs.c LIBRARIES wmsm_test_problem)
wmsm_add_test_command(api_jobs_cpu COMMAND test_api_jobs cpu LABELS threads)
wmsm_add_test_command(api_jobs_gpu COMMAND test_api_jobs gpu GPU LABELS threads)

wmsm_add_test_program(api_cache SOURCES cache.c LIBRARIES wmsm_test_problem)
wmsm_add_test_command(api_cache_cpu COMMAND test_api_cache cpu LABELS threads)
wmsm_add_test_command(api_cache_gpu COMMAND test_api_cache gpu GPU)
