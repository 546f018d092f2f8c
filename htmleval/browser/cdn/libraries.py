"""Where on npm the libraries of other hosts are. In the lists of folders, "" is the top of the package."""

# cdnjs libraries that hold these folders of an npm package and nothing else.
COPIED_FROM_NPM: dict[str, tuple[str, tuple[str, ...]]] = {
    "alpinejs": ("alpinejs", ("dist",)),
    "aos": ("aos", ("dist",)),
    "axios": ("axios", ("dist",)),
    "babel-standalone": ("@babel/standalone", ("",)),
    "bootstrap": ("bootstrap", ("dist", "")),
    "bootstrap-icons": ("bootstrap-icons", ("",)),
    "Chart.js": ("chart.js", ("dist", "")),
    "d3": ("d3", ("dist", "build", "")),
    "font-awesome": ("@fortawesome/fontawesome-free", ("",)),
    "html2canvas": ("html2canvas", ("dist",)),
    "KaTeX": ("katex", ("dist",)),
    "leaflet": ("leaflet", ("dist",)),
    "mathjs": ("mathjs", ("lib/browser", "dist")),
    "moment.js": ("moment", ("", "min")),
    "p5.js": ("p5", ("lib", "")),
    "pdf.js": ("pdfjs-dist", ("build", "web", "")),
    "phaser": ("phaser", ("dist", "build")),
    "react": ("react", ("dist", "")),
    "react-dom": ("react-dom", ("dist", "")),
    "remixicon": ("remixicon", ("fonts", "")),
    "slick-carousel": ("slick-carousel", ("slick",)),
    "tailwindcss": ("tailwindcss", ("dist",)),
    "three.js": ("three", ("build",)),
    "tone": ("tone", ("build",)),
    "twitter-bootstrap": ("bootstrap", ("dist", "")),
    "vue": ("vue", ("dist",)),
}

# Other cdnjs libraries whose name on npm is not their own in lower case.
RENAMED = {
    "ace": "ace-builds",
    "angular.js": "angular",
    "bodymovin": "lottie-web",
    "cannon.js": "cannon",
    "clipboard.js": "clipboard",
    "dat-gui": "dat.gui",
    "fabric.js": "fabric",
    "FileSaver.js": "file-saver",
    "hammer.js": "hammerjs",
    "handlebars.js": "handlebars",
    "highlight.js": "@highlightjs/cdn-assets",
    "htmx": "htmx.org",
    "jqueryui": "jquery-ui-dist",
    "limonte-sweetalert2": "sweetalert2",
    "lodash.js": "lodash",
    "materialize": "materialize-css",
    "mustache.js": "mustache",
    "normalize": "normalize.css",
    "paper.js": "paper",
    "popper.js": "@popperjs/core",
    "prism": "prismjs",
    "socket.io": "socket.io-client",
    "Sortable": "sortablejs",
    "toastr.js": "toastr",
    "tween.js": "@tweenjs/tween.js",
    "underscore.js": "underscore",
}

# Packages whose older versions were published under another name.
FORMER_NAMES = {
    "@babel/standalone": ("babel-standalone", "<7"),
    "@fortawesome/fontawesome-free": ("font-awesome", "<5"),
    "@popperjs/core": ("popper.js", "<2"),
}

_VERSION = r"(?P<version>\d+(?:\.\d+)*(?:-(?:alpha|beta|rc)[.\d]*?)?)"
_GOOGLE = r"ajax\.googleapis\.com/ajax/libs"
_BOOTSTRAP = r"(?:stackpath|maxcdn|netdna)\.bootstrapcdn\.com"
_IN_JQUERY_UI = r"dist/\g<file> \g<file>"

# A pattern for the host and path; the package; and the places of the file in it, apart by spaces.
HOSTS = (
    (
        rf"code\.jquery\.com/jquery-{_VERSION}(?P<end>(?:\.slim)?(?:\.min)?\.js)",
        "jquery",
        r"dist/jquery\g<end> jquery.js",
    ),
    (rf"code\.jquery\.com/ui/{_VERSION}/(?P<file>.+)", "jquery-ui", _IN_JQUERY_UI),
    (rf"{_GOOGLE}/jquery/{_VERSION}/(?P<file>.+)", "jquery", r"dist/\g<file> \g<file>"),
    (rf"{_GOOGLE}/jqueryui/{_VERSION}/(?P<file>.+)", "jquery-ui", _IN_JQUERY_UI),
    (rf"{_GOOGLE}/angularjs/{_VERSION}/(?P<file>(?P<name>angular[a-z-]*)\..+)", r"\g<name>", r"\g<file>"),
    (rf"{_BOOTSTRAP}/bootstrap/{_VERSION}/(?P<file>.+)", "bootstrap", r"dist/\g<file>"),
    (rf"{_BOOTSTRAP}/font-awesome/{_VERSION}/(?P<file>.+)", "font-awesome", r"\g<file>"),
    (rf"use\.fontawesome\.com/releases/v{_VERSION}/(?P<file>.+)", "@fortawesome/fontawesome-free", r"\g<file>"),
    (
        rf"d3js\.org/(?P<name>d3[a-z-]*|topojson)\.v{_VERSION}(?P<end>(?:\.min)?\.js)",
        r"\g<name>",
        r"dist/\g<name>\g<end> build/\g<name>\g<end> \g<name>\g<end>",
    ),
    (rf"cdn\.plot\.ly/plotly-{_VERSION}(?:\.min)?\.js", "plotly.js-dist-min", "plotly.min.js"),
    (r"cdn\.plot\.ly/plotly-latest(?:\.min)?\.js", "plotly.js-dist-min@1.58.5", "plotly.min.js"),  # frozen there
    (rf"code\.highcharts\.com/(?:{_VERSION}/)?(?P<file>.+)", "highcharts", r"\g<file>"),
    (rf"cdn\.socket\.io/{_VERSION}/(?P<file>.+)", "socket.io-client", r"dist/\g<file>"),
    (rf"cdn\.quilljs\.com/{_VERSION}/(?P<file>.+)", "quill", r"dist/\g<file>"),
    (rf"aframe\.io/releases/{_VERSION}/aframe(?:\.min)?\.js", "aframe", "dist/aframe-master.min.js"),
    (r"cdn\.babylonjs\.com/babylon\.js", "babylonjs", "babylon.js"),
    (r"threejs\.org/(?P<file>(?:build|examples/jsm)/.+)", "three", r"\g<file>"),
    (
        rf"cdn\.jsdelivr\.net/gh/highlightjs/cdn-release(?:@{_VERSION}|@latest)?/build/(?P<file>.+)",
        "@highlightjs/cdn-assets",
        r"\g<file>",
    ),
)
