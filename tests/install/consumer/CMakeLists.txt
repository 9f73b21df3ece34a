# A user's project. It takes wmsm from the git URL WMSM_URL, or else from an installed package.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

if(WMSM_URL)
  include(FetchContent)
  FetchContent_Declare(wmsm GIT_REPOSITORY ${WMSM_URL} GIT_TAG ${WMSM_TAG})
  FetchContent_MakeAvailable(wmsm)
else()
  find_package(wmsm 0.1 REQUIRED)
endif()

add_executable(shared ../../../examples/c/msm.c)
target_link_libraries(shared PRIVATE wmsm::wmsm)

add_executable(static ../../../examples/c/msm.c)
target_link_libraries(static PRIVATE wmsm::static)
