"""Chromium's command line: no traffic of its own, and no work for a window that nobody sees."""

_DISABLED_FEATURES = (
    # Each window would start a renderer for its address bar, which costs a third of a review.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
    # Each document would get a compositor of its own, at a sixteenth of a review's cost.
    "RenderDocument",
    # Playwright loses track of a sandboxed frame that has a process of its own.
    "IsolateSandboxedIframes",
    # These call the browser's maker.
    "AimEnabled",
    "AutofillServerCommunication",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PreconnectToSearch",
    "Translate",
    "msForceBrowserSignIn",
    # Chromium heeds only the last such list, so ours must name what Playwright needs turned off.
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "PaintHolding",
    "SuppressFullscreenFromUnfocusedView",
    "TcpPortRandomizationWin",
    "ThirdPartyStoragePartitioning",
    "msEdgeUpdateLaunchServicesPreferredVersion",
)
_ALWAYS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-gpu",
    # Redrawing part of a tile shades its curves anew, so that pictures of one scene would differ.
    "--disable-partial-raster",
    "--disable-quic",
    "--disable-sync",
    "--mute-audio",
    "--no-pings",
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
)
# WebRTC would otherwise go around the proxy. The headless shell knows the first, Chrome the second.
_WHEN_BLOCKING = (
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)


def flags(block_external: bool, dead_end: str) -> list[str]:
    # No switch stops the checks for accounts and for components, so they are sent nowhere.
    diverted = (f"--gaia-url={dead_end}", f"--component-updater=url-source={dead_end}")
    return [*_ALWAYS, *diverted, *(_WHEN_BLOCKING if block_external else ())]
