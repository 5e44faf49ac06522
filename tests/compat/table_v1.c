/* A plugin written against version 1 of the C table: take 1 to k counters. Its table ends after `options`. */
#include <stdlib.h>

#include <grundy/plugin.hpp>

static int create(const void* context, const int64_t* parameters, void** game, grundy_reply* reply) {
  (void)context;
  if (parameters[0] < 1) {
    reply->fail(reply, "k must be positive");
    return GRUNDY_BAD_INPUT;
  }
  *game = malloc(sizeof(int64_t));
  if (*game == NULL) return GRUNDY_LIMIT;
  *(int64_t*)*game = parameters[0];
  return GRUNDY_OK;
}

static int append(grundy_reply* reply, const int64_t* words, size_t count) {
  if (reply->size + count > reply->capacity) {
    const int status = reply->reserve(reply, reply->size + count);
    if (status != GRUNDY_OK) return status;
  }
  for (size_t i = 0; i < count; ++i) reply->words[reply->size++] = words[i];
  return GRUNDY_OK;
}

static int moves(const void* game, const int64_t* state, size_t size, grundy_reply* reply) {
  int status = GRUNDY_OK;
  (void)size;
  for (int64_t take = 1; status == GRUNDY_OK && take <= *(const int64_t*)game && take <= state[0]; ++take) {
    const int64_t record[] = {1, take, 0, 1, 1, state[0] - take};
    status = append(reply, record, 6);
  }
  return status;
}

static int options(const void* game, const int64_t* state, size_t size, grundy_reply* reply) {
  int status = GRUNDY_OK;
  (void)size;
  for (int64_t take = 1; status == GRUNDY_OK && take <= *(const int64_t*)game && take <= state[0]; ++take) {
    const int64_t option = state[0] - take;
    status = append(reply, &option, 1);
  }
  return status;
}

const grundy_table* grundy_plugin(void) {
  static const grundy_type k = {"k", GRUNDY_INTEGER, 0, NULL, 0, 1000, "2"};
  static const grundy_type parameters = {"", GRUNDY_STRUCT, 1, &k, 0, 0, NULL};
  static const grundy_type number = {"", GRUNDY_INTEGER, 0, NULL, 0, INT64_MAX, NULL};
  static const grundy_table table = {.version = 1,
                                     .size = 96,
                                     .name = "take",
                                     .summary = "Take 1 to k counters",
                                     .parameters = &parameters,
                                     .state = &number,
                                     .move = &number,
                                     .create = create,
                                     .destroy = free,
                                     .moves = moves,
                                     .options = options};
  return &table;
}
