#pragma once

// Words, items and sentences for _embed/texts.py.

#include "bridge/tasks.hpp"

namespace rsa::python {

Message read_words_task(const Call& call);
Message result_words_task(const Call& call);
Message read_items_task(const Call& call);
Message check_corpus_task(const Call& call);
Message draw_contexts_task(const Call& call);

}  // namespace rsa::python
