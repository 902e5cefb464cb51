/* A plugin for qemu, built for the machine that runs qemu. It counts the emulated instructions in
 * the file that $INSTRUCTION_COUNTER names, which the emulated program maps too. */
#include "counter.h"

#include <stddef.h>

/* Version 1 of qemu's plugin interface. Debian 12 does not ship its header. */
struct qemu_plugin_tb;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id,
                                           void (*)(uint64_t, struct qemu_plugin_tb *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *block, void (*)(unsigned, void *),
                                          int flags, void *data);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *block);
int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv);
const int qemu_plugin_version = 1;

static volatile uint64_t *counter;

static void count_block(unsigned processor, void *instructions)
{
    (void)processor;
    *counter += (uintptr_t)instructions;
}

static void watch_block(uint64_t id, struct qemu_plugin_tb *block)
{
    (void)id;
    qemu_plugin_register_vcpu_tb_exec_cb(block, count_block, 0,
                                         (void *)qemu_plugin_tb_n_insns(block));
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
    (void)info, (void)argc, (void)argv;
    counter = map_counter();
    qemu_plugin_register_vcpu_tb_trans_cb(id, watch_block);
    return counter ? 0 : -1;
}
