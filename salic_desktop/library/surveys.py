"""The survey of a library's keywords, and how far its answers have borne that out."""

import functools

import numpy as np

from salic_desktop.facts import Doing
from salic_desktop.learning.keywords.survey import Survey
from salic_desktop.learning.keywords.trust import Trust
from salic_desktop.learning.scores import log_odds
from salic_desktop.library.handle import Library
from salic_desktop.library.parallel import each_in_parallel
from salic_desktop.task import Task


def survey_for(library: Library, task: Task) -> Survey:
    loaded = library.loaded(task)
    with loaded.surveying:
        if loaded.survey is None:
            loaded.survey = Survey(
                loaded.pool, functools.partial(each_in_parallel, library, task, Doing.LEARNING_KEYWORDS())
            )
    return loaded.survey


def trust_for(library: Library, task: Task) -> Trust:
    loaded, mark = library.loaded(task), library.results.teaching_mark()
    if loaded.trust is None or loaded.trust[0] != mark:
        answers = np.array(library.concepts.surveyed_answers(), float).reshape(-1, 4)
        concepts, photos, chances, values = answers[loaded.has(answers[:, 1])].T
        companies = survey_for(library, task).companies[loaded.rows(photos)]
        loaded.trust = mark, Trust.of(concepts, log_odds(chances), companies, values > 0)
    return loaded.trust[1]
