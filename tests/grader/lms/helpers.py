import json
import zipfile

SETTINGS = """timezone = "America/Sao_Paulo"
[assignments.hw]
exercises = ["rnn-parameter-count"]
due = 2027-03-05T23:59:00
late = { percent_per_day = 10 }
[assignments.other]
exercises = ["vanishing-gradient"]
"""


def work(course, student, mark="", assignment="hw"):
    """The student's solved notebook; `mark` tells versions apart."""
    notebook = json.loads(course.solution(student, assignment).read_bytes())
    notebook["metadata"]["mark"] = mark
    return json.dumps(notebook).encode()


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def tree(root):
    files = (path for path in root.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(root).as_posix(): (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def worksheet(path, *rows):
    """Rows of (participant, email, time of submission)."""
    header = (
        'Identificador,"Nome completo","Endereço de email",Status,Nota,"Nota máxima","Nota pode ser alterada",'
        '"Última modificação (envio)","Última modificação (nota)","Comentários de feedback"\n'
    )
    lines = (f'Participante{id_},"Nome Igual",{email},Enviado,,"100,00",Sim,"{when}",-,\n' for id_, email, when in rows)
    path.write_text(header + "".join(lines), "utf-8-sig")
    return path
