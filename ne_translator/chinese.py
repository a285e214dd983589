"""Chinese people and places, whose names are romanised where foreign ones are spelled by sound."""

import re

_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余"
    "于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷"
    "龙黎史陶贺毛郝顾龚邵万覃武钱戴严欧莫孔向常汤康易乔赖文施洪辛柯庄温樊兰殷安颜倪牛"
    "章鲁葛伍申尚耿芦俞翟聂邢齐焦左岳梅庞祝纪关毕包苗舒屈甘童盛祁单裴霍涂成宁柳阮谷曲"
    "靳游凌詹季骆鲍管符柴华蒲喻饶滕解牟艾穆卓古吉车项连褚娄窦戚岑景党宫费卜冷晏席卫米"
    "柏宗瞿桂全佟应臧闵苟邬边卞姬师仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩佘池查麻苑迟邝封"
    "谈匡鞠惠荆冀郁胥班储栗燕楚鄢奚皮粟冼蔺楼闻厉伊仝郜阚屠朴危支傅萧阎习房蓝翁缪尤路"
)
"""From the most common down."""
_DOUBLE_SURNAMES = ("欧阳", "司马", "上官", "诸葛", "司徒", "令狐", "皇甫", "东方", "慕容", "夏侯")
_SURNAME_READINGS = {
    "曾": "zeng",
    "单": "shan",
    "仇": "qiu",
    "解": "xie",
    "查": "zha",
    "朴": "piao",
}
_SURNAME_READINGS |= {"翟": "zhai", "覃": "qin", "缪": "miao", "华": "hua", "任": "ren"}
_PLACE_ENDING = re.compile(
    r"(?<=..)(?:自治[区州县]|特别行政区|新区|地区|半岛|群岛|[省市县区州郡镇乡村岛])$"
)
_HAN = re.compile(r"[一-鿿]+")


def is_han(name: str) -> bool:
    return _HAN.fullmatch(name) is not None


def surname_share(name: str) -> float:
    """About what share of Chinese people have this name's surname. 0 if it is no such name."""
    if not is_han(name):
        return 0
    if name.startswith(_DOUBLE_SURNAMES) and len(name) <= 4:
        return 1e-4
    rank = _SURNAMES.find(name[0])
    return 0 if rank < 0 or len(name) > 3 else 4 / (rank + 8) ** 1.8


def place_stem(name: str) -> str:
    """A place without the word for its kind, which is translated: 河南 of 河南省."""
    return _PLACE_ENDING.sub("", name)


def romanise_person(name: str) -> str:
    """The surname, then the given name as one word: Xi Jinping."""
    cut = 2 if name.startswith(_DOUBLE_SURNAMES) else 1
    surname = _SURNAME_READINGS.get(name[:cut], "").capitalize() or romanise(name[:cut])
    return f"{surname} {romanise(name[cut:])}".strip()


def romanise(name: str) -> str:
    """Pinyin as one word, without tones: Xi'an."""
    from pypinyin import lazy_pinyin

    syllables = [syllable.replace("v", "u") for syllable in lazy_pinyin(name)]
    return re.sub(r" (?=[aeo])", "'", " ".join(syllables)).replace(" ", "").capitalize()
