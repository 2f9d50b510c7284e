# The test driver lets one call in at a time, so it could not say how far a queue has come while another call waits.
tandem_add_test(hangs stalled_queue_test.cpp)
target_link_libraries(test-hangs PRIVATE tandem::compute)
