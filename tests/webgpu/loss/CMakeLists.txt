# A lost device, through a Vulkan driver that is lavapipe until it is told to fail.
add_library(failing_driver SHARED failing_driver.cpp)
target_compile_definitions(failing_driver PRIVATE LUX_LAVAPIPE="${lux_dev}/lib/libvulkan_lvp.so")
target_link_libraries(failing_driver PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(failing_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mock)
set(manifest ${CMAKE_CURRENT_BINARY_DIR}/failing_driver.json)
file(GENERATE OUTPUT ${manifest} CONTENT
     [[{"file_format_version": "1.0.1", "ICD": {"api_version": "1.4.0", "library_path": "$<TARGET_FILE:failing_driver>"}}]])

add_executable(device_loss device_loss.cpp)
target_link_libraries(device_loss PRIVATE lux_test_support failing_driver)
add_dependencies(device_loss luxgpu_backend_webgpu)
lux_lavapipe_test(device_loss env VK_DRIVER_FILES=${manifest} $<TARGET_FILE:device_loss>)
