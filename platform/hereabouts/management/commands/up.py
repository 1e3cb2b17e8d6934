from argparse import ArgumentParser

from django.conf import settings
from redis import RedisError

from hereabouts import programs, startup
from hereabouts.cache import broker
from hereabouts.embedded.folder import StartError
from hereabouts.management.commands import web
from hereabouts.models import Demo
from hereabouts.processes import try_lock
from hereabouts.supervisor import Supervisor


def require_broker() -> None:
    try:
        with broker() as client:
            client.ping()
    except RedisError as error:
        raise StartError(f"The server at REDIS_URL does not answer: {error}") from None


class Command(web.Command):
    help = "Run the whole site: database, broker, migrations, workers, scheduler and web server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        # Read by the command line before the settings load, since it decides the data folder.
        parser.add_argument("--demo", action="store_true", help="a generated site about Paris, in a folder of its own")

    def serve(self, web: programs.Web) -> None:
        settings.DATA_FOLDER.create()
        lock = try_lock(settings.DATA_FOLDER.lock("up"))
        if not lock:
            raise StartError(f"The site in {settings.HOME} is running already: stop it, or set HEREABOUTS_HOME.")
        with lock:
            workers = map(programs.worker, programs.QUEUE_THREADS)
            Supervisor([web, *workers, programs.scheduler()]).run(self.prepare, self.announce)

    def prepare(self) -> None:
        self.say(f"Data folder: {settings.HOME}")
        require_broker()
        installation = startup.open_site(upgrade=True)
        if installation.demo in (Demo.EMPTY, Demo.FILLING):
            self.say("Generating the demo. This happens once.")
            startup.fill_demo(installation)
        if password := startup.create_first_admin():
            self.say(f"Admin: {self.url}/admin/  user: admin  password (shown only now): {password}")
