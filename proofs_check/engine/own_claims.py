"""An instructor's own claims, read from a Python file."""

import os
from dataclasses import replace

from proofs_check.engine.catalogue import require_unique_ids
from proofs_check.engine.topics import Topic, registrations
from proofs_check.engine.user_code import Script
from theory import InputError


def read_topics(path: str | os.PathLike[str]) -> list[Topic]:
    """Run a Python file, and collect the topics in which it writes claims.

    The file is a program, and can do whatever its user can. It may import the files beside it.

    Parameters
    ----------
    path : str or path-like
        A ``.py`` file.

    Returns
    -------
    list of Topic
        The topics to which the file adds claims, and those with claims that it keeps in variables.

    Raises
    ------
    InputError
        If the file raises an error, has no claim, or uses an id twice. The message names the line.

    See Also
    --------
    Topic : How to write a claim.
    write_report : Takes these topics as ``chapters``.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from proofs_check import read_topics
    >>> source = '''
    ... from proofs_check import Topic, case, exact
    ... week = Topic(title="Week 3")
    ... @week.claim("doubling", "Doubling wins")
    ... def doubling(lab):
    ...     "N is less than 2^N, for N up to 9."
    ...     yield exact("Every such N", (case(n < 2**n, n=n) for n in range(10)))
    ... '''
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "week3.py")
    ...     _ = file.write_text(source)
    ...     [topic.title for topic in read_topics(file)]
    ['Week 3']
    """
    script = Script.at(path, "claims")
    with registrations() as registered:
        variables = script.run()
    written_here = [topic for topic, claim in registered if claim.written_in == str(script.path)]
    named = [value for value in variables.values() if isinstance(value, Topic) and value.claims]
    if not (topics := list(dict.fromkeys([*written_here, *named]))):
        raise InputError(
            f"{path} defines no Topic with a claim: put @topic.claim(id, title) above a function"
        )
    for topic in topics:
        topic.claims[:] = [replace(claim, script=script) if claim.is_own else claim for claim in topic.claims]
    require_unique_ids(claim for topic in topics for claim in topic.claims)
    return topics
