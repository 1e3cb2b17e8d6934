import http.client
import os
import socket
from contextlib import ExitStack, closing

import pytest

from benchmarks.sites import Site, eventually, programs_under
from hereabouts.machine import claim_core
from hereabouts.web.balance import connections_to


def test_only_accepted_connections_to_the_port_are_counted_and_all_stay_open():
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX), ExitStack() as held:
        address = server.getsockname()
        assert connections_to(address[1]) == 0
        clients = [held.enter_context(socket.create_connection(address)) for _ in range(3)]
        accepted = [held.enter_context(server.accept()[0]) for _ in range(2)]
        assert connections_to(address[1]) == 2
        clients[0].sendall(b"open")
        assert accepted[0].recv(4) == b"open"


def test_kept_alive_connections_end_up_evenly_spread_and_no_request_fails(tmp_path):
    site = Site(tmp_path / "site", HEREABOUTS_WEB_WORKERS="2")

    def ports_by_process():
        held = [
            {each.raddr.port for each in process.net_connections() if each.raddr and each.laddr.port == site.port}
            for process in programs_under(web, "python")
        ]
        return sorted(filter(None, held), key=len)

    def ask(client):
        client.request("GET", "/healthz")
        assert client.getresponse().read() == b"ok\n"

    def both_answer():
        for client in clients:
            client.close()
            ask(client)
        return len(ports_by_process()) == 2

    def spread_after_a_round():
        for client in busy:
            ask(client)
        return [len(ports) for ports in ports_by_process()]

    with site.running("web") as web, ExitStack() as held:
        clients = [held.enter_context(closing(http.client.HTTPConnection("127.0.0.1", site.port))) for _ in range(40)]
        eventually(both_answer, seconds=30)
        crowd = ports_by_process()[1]
        busy = [client for client in clients if client.sock and client.sock.getsockname()[1] in crowd][:8]
        for client in set(clients) - set(busy):
            client.close()
        eventually(lambda: spread_after_a_round() == [4, 4], seconds=30)


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="only Linux lets a process choose its cores")
def test_processes_take_a_core_each_only_when_there_is_one_for_each(tmp_path):
    cores = os.sched_getaffinity(0)

    def start(processes):
        try:
            return claim_core(tmp_path, processes), os.sched_getaffinity(0)
        finally:
            os.sched_setaffinity(0, cores)

    assert start(len(cores) + 1) == (None, cores)
    claims = [start(len(cores)) for _ in cores]
    assert sorted(core for _, (core,) in claims) == sorted(cores)
    ended, its_cores = claims.pop()
    ended.close()
    assert start(len(cores))[1] == its_cores
