"""What is particular to each LMS, one module each. The rest of the package asks through `base.Lms`."""

from grader._lms.systems.base import Lms
from grader._lms.systems.blackboard import Blackboard
from grader._lms.systems.brightspace import Brightspace
from grader._lms.systems.canvas import Canvas
from grader._lms.systems.moodle import Moodle

# Where a file's name fits several, the first is taken. Canvas's pattern is the loosest.
SYSTEMS: tuple[Lms, ...] = (Moodle(), Blackboard(), Brightspace(), Canvas())
