// Plays one duel with sparring's own combat, and prints its digest.
//
//     duel SCENARIO BOT DUEL
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "sparring.h"

int main(int count, char **words) {
    char *end = NULL;
    uint64_t duel = count == 4 ? strtoull(words[3], &end, 10) : 0;
    if (count != 4 || words[3][0] < '0' || words[3][0] > '9' || *end != '\0' || errno == ERANGE) {
        fprintf(stderr, "usage: duel SCENARIO BOT DUEL, such as: duel scenarios/normal.toml casual 7\n");
        return 2;
    }

    SparringScenario *scenario = NULL;
    SparringBout *bout = NULL;
    uint32_t ending = SPARRING_ENDING_NONE;
    uint64_t digest = 0;

    SparringStatus status = sparring_scenario_load(words[1], NULL, 0, &scenario);
    if (status == SPARRING_OK) status = sparring_bout_new(scenario, words[2], duel, SPARRING_PLAYER_BOT, &bout);
    while (status == SPARRING_OK && ending == SPARRING_ENDING_NONE) status = sparring_bout_step(bout, NULL, &ending);
    if (status == SPARRING_OK) status = sparring_bout_digest(bout, &digest);

    if (status == SPARRING_OK) {
        printf("%016" PRIx64 "\n", digest);
    } else {
        fprintf(stderr, "error: %s\n", sparring_last_error());
    }
    sparring_bout_free(bout);
    sparring_scenario_free(scenario);
    return status == SPARRING_OK ? 0 : 2;
}
