"""Privacy marks. What a value means depends on the name above it, and a doubtful one means private."""

from tagsuggest.formats.records import RawEntry, Report

YES, NO = {"true", "yes", "y", "on"}, {"false", "no", "n", "off"}
ONE, ZERO = {"1", "1.0"}, {"0", "0.0"}
# To deny one of these is not to ask for sharing.
WARNINGS = ("hidden", "secret", "confidential")
# For each name, the values that mean public and those that mean private. An `x` may be a tick or a cross, and each
# service numbers its levels of visibility or privacy in its own way.
MEANINGS = {
    **dict.fromkeys(["public", "ispublic", "shared", "isshared", "visible"], (YES | ONE, NO | ZERO)),
    **dict.fromkeys(["visibility", "sharing"], (YES, NO)),
    **dict.fromkeys(["private", "isprivate", *WARNINGS], (NO | ZERO, YES | ONE | {"x"})),
    "privacy": (NO, YES),
}


def is_public(entry: RawEntry, report: Report) -> bool | None:
    """Public only if every mark on the entry says so, and None if it has no mark."""
    public = None
    for name, value in entry.privacy:
        for_public, for_private = MEANINGS[name]
        word = value.strip().lower()
        # A blank is a box left unticked. Under `private` that says nothing, but under `public` it withholds consent.
        if (not word and "no" in for_public) or (name in WARNINGS and word in for_public):
            continue
        if word in for_public or word == "public":
            public = public is not False
            continue
        public = False
        if word not in for_private and word != "private":
            report.remarks["privacy marks not understood, taken as private"].add(entry.where, value or f"blank {name}")
    return public
