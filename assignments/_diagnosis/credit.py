"""What a diagnosed answer earns."""

import math
from collections.abc import Mapping

from assignments._diagnosis.findings import Diagnosis, Explanation
from assignments._diagnosis.shared_mistakes import usual_share


def credit_for(diagnosis: Diagnosis, by_entries: float, shares: Mapping[str, float], usual: bool) -> float:
    """`by_entries` is the share of the answer that is right, and `shares` are the author's own.

    Each mistake keeps its share of the points, so two keep the product. An author's share is final. The `usual`
    shares only ever raise a mark. Where several explanations fit, the student gets the best of them.
    """

    def earned(explanation: Explanation) -> float:
        names = [finding.name for finding in explanation]
        kept = [shares.get(finding.name, usual_share(finding) if usual else None) for finding in explanation]
        # A function that differs in several ways from its own specification was written for another student.
        if None in kept or names.count("other-specification") > 1:
            return by_entries
        product = math.prod(share or 0 for share in kept)
        return product if shares.keys() & names else max(product, by_entries)

    return max(map(earned, diagnosis.explanations), default=by_entries) if diagnosis.complete else by_entries
