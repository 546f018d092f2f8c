"""Starting a browser with no network."""

from pathlib import Path

from playwright.async_api import Browser, Error, Playwright

from htmleval.browser.programs import browser_programs, browser_remedy, has_browser, named_program
from htmleval.browser.site import SERVER_HOST
from htmleval.errors import CheckError
from htmleval.system.keys import environment_without_keys
from htmleval.system.posix import is_root

DEAD_PROXY = "http://no-network.invalid:1"
# Requests are answered by interception. These stop whatever escapes it: WebSockets, preconnects and WebRTC.
_NO_NETWORK = [
    f"--host-resolver-rules=MAP {SERVER_HOST} localhost, MAP * ~NOTFOUND",
    f"--proxy-server={DEAD_PROXY}",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
]
# We serve the page over https. From a file or from localhost, as its user opens it, it may ask for http URLs.
_ALLOW_HTTP = "--allow-running-insecure-content"
# Chromium reads only the last --disable-features, so ours must repeat those that Playwright gives.
_OFF_FOR_PLAYWRIGHT = (
    "AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose "
    "DialMediaRouteProvider GlobalMediaControls HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter "
    "NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch SuppressFullscreenFromUnfocusedView "
    "TcpPortRandomizationWin ThirdPartyStoragePartitioning Translate msForceBrowserSignIn "
    "msEdgeUpdateLaunchServicesPreferredVersion"
).split()
# A window draws its unseen toolbar in processes of its own, and each navigation would build a new frame.
_OFF_FOR_SPEED = (
    "InitialWebUI PreloadTopChromeWebUI WebUIOmniboxAimPopup WebUIOmniboxPopup WebUIReloadButton RenderDocument"
).split()
# While a page plays sound, this fetches the tab's icon for the media controls, in a request that looks like the page's.
_OFF_FOR_VERDICTS = ["MediaSessionService"]
_FEATURES_OFF = ",".join([*_OFF_FOR_PLAYWRIGHT, *_OFF_FOR_SPEED, *_OFF_FOR_VERDICTS])
_START_SECONDS = 60


async def launch(playwright: Playwright) -> Browser:
    """The first browser that starts."""
    programs = browser_programs()
    if not has_browser():
        cause = f"HTMLEVAL_CHROMIUM names no program: {named_program()}" if named_program() else "there is no browser"
        raise CheckError(f"{cause}. To get one, {browser_remedy()}")
    causes = []
    for program in programs if named_program() else [*programs, None]:  # None is Playwright's own
        try:
            return await playwright.chromium.launch(
                executable_path=program,
                args=[*_NO_NETWORK, _ALLOW_HTTP, f"--disable-features={_FEATURES_OFF}"],
                chromium_sandbox=not is_root(),  # it cannot start as root
                env=dict(environment_without_keys()),
                timeout=_START_SECONDS * 1000,
            )
        except Error as error:
            causes.append(f"{Path(program).name if program else 'the one of Playwright'}: {_cause(error)}")
    raise CheckError(f"Chromium did not start ({'; '.join(causes)}). To get one that does, {browser_remedy()}")


def _cause(error: Error) -> str:
    """Playwright has one type for every failure, and gives the browser's own complaint only in its log."""
    if "sandboxing failed" in error.message:
        return "its sandbox is not available"
    return error.message.splitlines()[0].removeprefix("BrowserType.launch: ")
