"""The page with no server: as a static site, and after its server has gone."""

import json

import pytest
from PIL import Image

from browser import GAME
from devices import BROWSERS, Device, WebHost, link_of
from household import Host, Household
from program import BOARD, DIGITS, wait_until

POSITION = f"#advise/hardcore/{DIGITS}/4/5/1"
SOLVE = """
const { stream } = await import(new URL("api.js", location).href);
let last;
const session = { mode: "hardcore", seed: null, inputs: [{ board: arguments[0] }, { disc: "4" }] };
await stream("solve", session, new AbortController().signal, (reply) => last = reply);
// As text, since a driver may round the last digit of a number.
return JSON.stringify(last.advice);
"""
# The share sheet navigates by posting a form.
SHARE_FORM = """
document.body.innerHTML = `<form method="post" action="share" enctype="multipart/form-data">
  <input id="shared" type="file" name="picture"><button id="share">Share</button></form>`;
"""


@pytest.fixture
def host(cleanup):
    return Host(Household(cleanup), "phone")


def publish(host):
    host.start(f"site {host.folder}/www/games/drop7").output()
    with host.entered():
        web = WebHost(host.folder / "www", host.cleanup)
    return web, f"{web.link}games/drop7/"


@pytest.mark.parametrize("browser", BROWSERS)
def test_the_site_gives_the_native_digits_and_downloads_nothing_twice(host, browser):
    web, link = publish(host)
    device = Device(host, browser)
    native = host.ask(f"solve {BOARD} --disc 4 --local")
    device.driver.get(link + POSITION)
    device.wait_for("prompt", f"Column {native['best_column']} is best")
    assert device.driver.title.startswith(f"Column {native['best_column']}")
    device.driver.get(f"{link}?again#play")
    device.wait_for("prompt", "olumn")
    assert json.loads(device.run(SOLVE, BOARD))["columns"] == native["columns"]
    assert [web.asked.count(f"/games/drop7/{name}.bin") for name in ("engine", "hardcore")] == [1, 1]
    signature = """
    const { EngineThread } = await import(new URL("engine-thread.js", location).href);
    const thread = new EngineThread();
    await thread.call("about", null, { mode: "normal" });
    return [await thread.call("signature", null, { mode: "hardcore" }), (await thread.call("about", null)).signature];
    """
    computed, declared = device.run(signature)
    assert computed == declared and computed in host.start("bench --signature").output()


def test_offline_it_advises_reviews_plans_drills_and_reads_a_shared_screenshot(host):
    web, link = publish(host)
    picture = host.folder / "shot.png"
    device = Device(host)
    device.driver.get(link + POSITION)
    device.wait_for("prompt", "is best")
    device.run("await navigator.serviceWorker.ready")
    wait_until(lambda: "/games/drop7/normal.bin" in web.asked)
    device.run("await (await import(new URL('downloads.js', location).href)).download('normal.bin')")
    web.stop()

    device.driver.get(f"{link}?offline#play/normal/7/441")
    device.wait_for("prompt", "olumn")
    device.run("document.getElementById('start-review').click()")
    device.wait_for("review-total", "3 of 3 moves")
    device.driver.get(f"{link}?plan#play/sequence/real/")
    device.wait_for("prompt", "The plan plays column")

    device.driver.get(f"{link}?train#train")
    device.wait_for("deck", "Puzzles")
    device.press("give-up")
    device.wait_for("drill-why", "The tempting column")

    device.driver.get(GAME)
    device.driver.save_screenshot(picture)
    device.driver.get(link)
    device.wait_for("prompt", "is best")
    device.run(SHARE_FORM)
    device.driver.find_element("id", "shared").send_keys(str(picture))
    device.press("share")
    board = host.ask(f"solve {picture} --local --depth 1")["board"]
    wait_until(lambda: f"/{board}/" in device.driver.current_url, pause=0.1)
    device.wait_for("verdict", "points to come")


def test_the_site_asks_for_lasting_storage_and_has_icons_that_android_takes(host):
    _, link = publish(host)
    device = Device(host)
    spy = "navigator.storage.persist = async () => window.hasAsked = true"
    device.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": spy})
    device.driver.get(link + POSITION)
    device.wait_for("prompt", "is best")
    assert device.run("return window.hasAsked")
    site = host.folder / "www/games/drop7"
    icons = json.loads((site / "manifest.webmanifest").read_text())["icons"]
    sizes = [Image.open(site / own["src"]).size for own in icons if own["type"] == "image/png"]
    assert sizes == [(192, 192), (512, 512)]


def test_a_failed_download_gets_a_plain_message(host):
    _, link = publish(host)
    network = host.folder / "www/games/drop7/hardcore.bin"
    network.write_bytes(network.read_bytes()[:100_000])
    device = Device(host)
    device.driver.get(link + POSITION)
    device.wait_for("error", "could not be downloaded")


@pytest.mark.parametrize(
    ("lack", "place", "message"),
    [
        ("WebAssembly.validate = () => false", "error", "lacks WebAssembly SIMD"),
        ("IDBObjectStore.prototype.put = () => { throw new Error('full') }", "prompt", "is best"),
    ],
)
def test_a_browser_that_lacks_something_says_so(host, lack, place, message):
    _, link = publish(host)
    device = Device(host)
    device.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": lack})
    device.driver.get(link + POSITION)
    device.wait_for(place, message)
    assert device.driver.find_element("id", "unstored").is_displayed() is ("full" in lack)


def test_the_served_page_carries_on_when_its_server_goes(cleanup):
    household = Household(cleanup)
    desk, phone = Host(household, "desk"), Host(household, "phone")
    serve = desk.start(f"serve --lan --local --listen {desk.address}:7777 --objective points --depth 2")
    device = Device(phone)
    device.driver.get(link_of(serve))
    device.wait_for("prompt", "")
    device.run("await (await import(new URL('local.js', location).href)).prepare('hardcore')")
    serve.kill()
    device.run("location.hash = arguments[0]", POSITION)
    advice = desk.ask(f"solve {BOARD} --disc 4 --local --objective points --depth 2")
    device.wait_for("prompt", f"Column {advice['best_column']} is best")
    device.wait_for("verdict", "points expected")
    assert device.driver.find_element("id", "alone").is_displayed()
