/* Another user of the GPU: it keeps sending data there while a command runs. */
#include <spawn.h>
#include <sys/wait.h>

#include "tests/unit/expect.h"

int main(int argc, char **argv, char **environment)
{
    size_t bytes = 1 << 20;
    void *from, *to;
    pid_t command;
    int status = 0;
    EXPECT(argc > 1 && !cudaMallocHost(&from, bytes) && !cudaMalloc(&to, bytes));
    EXPECT(!posix_spawnp(&command, argv[1], nullptr, nullptr, argv + 1, environment));
    while (waitpid(command, &status, WNOHANG) == 0)
        cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice);
    EXPECT(WIFEXITED(status));
    return WEXITSTATUS(status);
}
