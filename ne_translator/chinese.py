"""Chinese people and places, whose names are romanised where foreign ones are spelled by sound."""

import re
from functools import cache, lru_cache
from typing import Any

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余"
    "于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷"
    "龙黎史陶贺毛郝顾龚邵万覃武钱戴严欧莫孔向常汤康易乔赖文施洪辛柯庄温樊兰殷安颜倪牛"
    "章鲁葛伍申尚耿芦俞翟聂邢齐焦左岳梅庞祝纪关毕包苗舒屈甘童盛祁单裴霍涂成宁柳阮谷曲"
    "靳游凌詹季骆鲍管符柴华蒲喻饶滕解牟艾穆卓古吉车项连褚娄窦戚岑景党宫费卜冷晏席卫米"
    "柏宗瞿桂全佟应臧闵苟邬边卞姬师仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩佘池查麻苑迟邝封"
    "谈匡鞠惠荆冀郁胥班储栗燕楚鄢奚皮粟冼蔺楼闻厉伊仝郜阚屠朴危支傅萧阎习房蓝翁缪尤路区"
)
"""From the most common down."""
_DOUBLE_SURNAMES = (
    "欧阳", "司马", "上官", "诸葛", "司徒", "令狐", "皇甫", "东方", "慕容", "夏侯", "申屠", "尉迟",
    "公孙", "长孙", "宇文", "轩辕", "端木", "独孤", "南宫", "西门", "司空", "闻人", "呼延", "澹台",
    "淳于", "钟离", "濮阳", "赫连", "万俟", "太史",
)  # fmt: skip
_SHARE_OF_A_DOUBLE_SURNAME = 1e-4
SHORTEST_FOREIGN_NAME = 3
"""A Chinese given name has one character or two."""

_SURNAME_READINGS = {
    "曾": "Zeng", "单": "Shan", "仇": "Qiu", "解": "Xie", "查": "Zha", "朴": "Piao", "翟": "Zhai",
    "覃": "Qin", "缪": "Miao", "卜": "Bu", "区": "Ou", "尉迟": "Yuchi", "长孙": "Zhangsun",
    "澹台": "Tantai", "万俟": "Moqi",
}  # fmt: skip
_READINGS_IN_NAMES = {
    "长": "chang", "朝": "chao", "都": "du", "行": "xing", "传": "chuan", "乐": "le", "厦": "xia",
    "蚌": "beng", "莞": "guan", "什": "shi", "卜": "bu",
}  # fmt: skip
"""A character with several readings has these in a name, whatever it has in ordinary words."""
_PLACES_NOT_IN_PINYIN = {
    "陕西": "Shaanxi", "哈尔滨": "Harbin", "齐齐哈尔": "Qiqihar", "呼和浩特": "Hohhot",
    "乌鲁木齐": "Urumqi", "拉萨": "Lhasa", "西藏": "Tibet", "内蒙古": "Inner Mongolia",
    "喀什": "Kashgar", "和田": "Hotan", "吐鲁番": "Turpan", "库尔勒": "Korla", "阿克苏": "Aksu",
    "阿勒泰": "Altay", "克拉玛依": "Karamay", "伊犁": "Ili", "鄂尔多斯": "Ordos",
    "呼伦贝尔": "Hulunbuir", "锡林浩特": "Xilinhot", "二连浩特": "Erenhot", "格尔木": "Golmud",
    "日喀则": "Shigatse", "林芝": "Nyingchi", "昌都": "Qamdo", "那曲": "Nagqu", "香港": "Hong Kong",
    "九龙": "Kowloon", "澳门": "Macao", "台北": "Taipei", "高雄": "Kaohsiung", "台中": "Taichung",
    "基隆": "Keelung", "新竹": "Hsinchu", "花莲": "Hualien", "嘉义": "Chiayi", "金门": "Kinmen",
    "六安": "Lu'an", "乐清": "Yueqing", "番禺": "Panyu", "铅山": "Yanshan", "泌阳": "Biyang",
}  # fmt: skip
"""Or not in the usual readings of their characters."""
_PLACE_ENDING = re.compile(
    r"(?<=..)(?:自治[区州县]|特别行政区|新区|地区|半岛|群岛|[省市县区州郡镇乡村岛])$"
)
SOUND_CHARACTERS = frozenset(
    "阿埃艾爱安昂奥巴拜班邦保鲍贝本比彼宾波伯博布查茨达戴丹道德迪蒂丁顿杜多厄恩尔法菲费芬夫弗福"
    "盖戈格根贡古哈海汉豪赫亨霍基吉加贾杰捷金卡凯坎康考科克肯库奎拉莱赖兰朗劳勒雷蕾里利莉丽林琳"
    "龙隆卢鲁伦罗洛马玛迈麦曼梅门蒙米摩莫默姆穆娜纳奈南内尼妮涅宁纽努诺欧帕潘佩皮珀普奇齐恰乔切"
    "琼丘萨塞赛桑瑟森沙莎舍什施斯丝松苏索塔泰坦汤特提廷通图托瓦万威韦维温沃乌西希锡夏肖谢辛休逊"
    "雅亚娅扬耶伊因尤约泽扎詹兹祖佐"
)
"""Those that most often spell the sounds of foreign names."""
_NAMES_TO_REMEMBER = 100_000
_HAN = re.compile(r"[一-鿿]+")


def is_han(name: str) -> bool:
    return _HAN.fullmatch(name) is not None


def simplified(text: str) -> str:
    """Traditional characters as their simplified forms, one for one."""
    try:
        text.encode("gb2312")  # the usual case, and a quick one
    except UnicodeEncodeError:
        return "".join(map(_simplified, text))
    return text


@cache
def _simplified(char: str) -> str:
    is_traditional = is_han(char) and not char.encode("gb2312", "ignore")
    return _converter().convert(char)[0] if is_traditional else char


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


@cache
def starts_a_surname(char: str) -> bool:
    """Of a simplified character."""
    return char in _SURNAMES or any(double.startswith(char) for double in _DOUBLE_SURNAMES)


def surname_of(name: str) -> str:
    """The Chinese surname that a name starts with, or "" if it is no such name."""
    read = simplified(name)
    length = 2 if read.startswith(_DOUBLE_SURNAMES) else int(read[:1] in _SURNAMES)
    is_short = len(name) - length < SHORTEST_FOREIGN_NAME
    return name[:length] if is_han(name) and is_short else ""


def surname_share(name: str) -> float:
    """About what share of Chinese people have this name's surname. 0 if it is no such name."""
    surname = simplified(surname_of(name))
    if len(surname) != 1:
        return _SHARE_OF_A_DOUBLE_SURNAME if surname else 0
    # A power law, which gives the first surname 9% and the hundredth 0.1%.
    return 4 / (_SURNAMES.index(surname) + 8) ** 1.8


@lru_cache(_NAMES_TO_REMEMBER)
def place_stem(name: str) -> str:
    """A place without the word for its kind, which is translated: 河南 of 河南省."""
    return _PLACE_ENDING.sub("", name)


def romanise_person(name: str) -> str:
    """The surname, then the given name as one word: Xi Jinping."""
    surname = surname_of(name) or name[0]
    written = _SURNAME_READINGS.get(surname) or romanise(surname)
    return f"{written} {romanise(name.removeprefix(surname))}".strip()


def conventional_place(name: str) -> str | None:
    return _PLACES_NOT_IN_PINYIN.get(name) or _PLACES_NOT_IN_PINYIN.get(place_stem(name))


@lru_cache(_NAMES_TO_REMEMBER)
def romanise(name: str) -> str:
    """Pinyin as one word, without tones: Xi'an."""
    from pypinyin import lazy_pinyin

    usual = lazy_pinyin(name)
    syllables = (_READINGS_IN_NAMES.get(*both) for both in zip(name, usual, strict=False))
    spaced = " ".join(syllables).replace("v", "u")
    return re.sub(r" (?=[aeo])", "'", spaced).replace(" ", "").capitalize()
