/* Runs a fuzz target on its corpus, with no fuzzer. */
#include <glob.h>
#include <stdlib.h>

#include "fuzz/target.h"
#include "support/files.h"
#include "support/suite.h"

static glob_t corpus;

START_TEST(survives_its_corpus)
{
    for (size_t i = 0; i < corpus.gl_pathc; i++) {
        size_t len;
        char *contents = read_file(corpus.gl_pathv[i], &len);
        /* Without the terminator, so that ASan sees a read past the end. */
        uint8_t *input = memcpy(malloc(len), contents, len);
        free(contents);
        fprintf(stderr, "%s\n", corpus.gl_pathv[i]);
        LLVMFuzzerTestOneInput(input, len);
        free(input);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    glob(SOURCE_DIR "/tests/fuzz/corpus/" TARGET_NAME "/*", 0, NULL, &corpus);
    glob(DATA_DIR "/wire/*", GLOB_APPEND, NULL, &corpus);
    require(corpus.gl_pathc > 0);
    tcase_add_test(tests, survives_its_corpus);
}
